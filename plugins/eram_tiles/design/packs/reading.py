"""Reading a pack's TOML file, with its lock if it has one. Each fault is told with its line."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from eram_tiles.design.files import naming, parse_toml, read_text
from eram_tiles.design.hand_made import read_board
from eram_tiles.design.layouts import BadLayout, Layout, read_folder, read_layout
from eram_tiles.design.packs.diffs import moved
from eram_tiles.design.packs.plans import Plan
from eram_tiles.design.packs.series import Named, Series, built_in_shapes
from eram_tiles.design.playouts import GREEDY
from eram_tiles.levels.locks import Grants, Lock, LockedLevel, Rules, read_lock
from eram_tiles.levels.templates import TEMPLATES
from turnloom import UsageError, checksum, from_data, option, to_data
from turnloom.agents import bot_path, read_bot_name
from turnloom.errors import printable, quote, unknown

MAX_LEVELS = 10_000
LOCK = ".lock"
_TABLE = re.compile(r"""\s*\[\[\s*["']?levels["']?\s*\]\]""")
_KEY = re.compile(r"""\s*(\[?)["']?([\w-]+)["']?\s*[=\]]""")
_ID = re.compile(r"\w[\w.-]{0,63}")
_FIRST_KEYS = {"layout", "target", "face_down"}
_MOST_NAMED = 10
REROLLS = range(10**9)


@frozen
class _File:
    levels: tuple[Mapping[str, Any], ...]
    name: str | None = None
    player: str | None = None
    rules: Rules | None = None
    tools: Grants = field(factory=Grants)


@frozen
class _Entry:
    id: str | None = None
    layout: str | None = None
    template: str | None = None
    tiles: int | None = None
    setup: str | None = None
    target: float | None = None
    face_down: int = 0
    reroll: int = option(0, "for another deal", within=REROLLS)


@frozen(kw_only=True)
class Pack:
    path: Path
    name: str
    rules: Rules | None
    tools: Grants
    levels: tuple[Plan | LockedLevel, ...]
    """A plan, unless the lock has a board that is still what the pack asks for."""
    lock: Lock | None
    files: tuple[Path, ...] = ()
    unnamed: Mapping[int, int] = field(factory=dict)
    """By the number of each level with no id: which of the file's tables it is."""

    def is_locked(self, number: int) -> bool:
        """Whether the lock has this level, as it now stands."""
        level, lock = self.levels[number - 1], self.lock
        return bool(lock and level.id in lock.numbers and lock.levels[lock.numbers[level.id or ""] - 1] is level)

    @property
    def staleness(self) -> str | None:
        """How the lock differs, if there is one and it does."""
        if not (lock := self.lock):
            return None
        ids = [each.id for each in self.levels]
        kinds = {
            "new or edited": [id or f"level {n}" for n, id in enumerate(ids, 1) if not self.is_locked(n)],
            "removed": sorted(lock.numbers.keys() - ids, key=lock.numbers.__getitem__),
            "moved": moved(list(lock.numbers), [each for each in ids if each]),
            "changed": ["its name or tools"] * ((self.name, self.tools) != (lock.name, lock.tools[0])),
        }
        said = [f"{kind}: {_some(names)}" for kind, names in kinds.items() if names]
        advice = f"run sim eram lock {self.path}"
        return f"{self.path.with_suffix(LOCK)} does not match its pack ({'; '.join(said)}): {advice}" if said else None

    def shipped(self) -> Lock:
        """Raises UsageError unless it is locked as it stands."""
        if not self.lock or self.staleness:
            raise UsageError(self.staleness or f"{self.path} is not locked: run sim eram lock {self.path}")
        return self.lock


def read_pack(path: Path) -> Pack:
    """From its TOML file, or from a lock alone. Raises UsageError."""
    if path.suffix.lower() == LOCK:
        only = read_lock(path)
        return Pack(
            path=path, name=only.name, rules=only.levels[0].rules, tools=only.tools[0], levels=only.levels, lock=only
        )
    return _Reader(path).read()


def bot_for(player: str | None, pack: Path) -> str:
    """A pack's `player`, with its file found from the pack's folder. Nothing is imported yet. Raises UsageError."""
    name = read_bot_name(player := player or GREEDY)[0]
    if ":" not in name:
        try:
            bot_path("eram", name)
        except UsageError as error:
            raise UsageError(f"player: {error}") from None
        return player
    if not name.rpartition(":")[0].endswith(".py") or name.startswith("cmd:"):  # a pack is data, and may be anyone's
        raise UsageError(f"player must be a bot's name, or file.py:Class, not {quote(player)}")
    return os.path.join(pack.parent, player)  # noqa: PTH118


def _some(names: list[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + (f" and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else "")


class _Reader:
    def __init__(self, path: Path) -> None:
        self._path, self._files, self._layout = path, list[Path](), cache(read_layout)
        with naming(path):
            data = parse_toml(text := read_text(path))
        self._lines = text.split("\n")
        with self._at(range(len(self._lines))):
            self._file = from_data(data, _File)
            typed = (self._file.player or GREEDY).strip()
            self._player = None if typed.lower() == GREEDY else typed
            self._bot = bot_for(self._player, path)
        self._lock = read_lock(path.with_suffix(LOCK)) if path.with_suffix(LOCK).exists() else None
        self._boards = defaultdict[str, list[LockedLevel]](list)
        """By id in any case: its board, and then those that it once had, the latest first."""
        for each in (*self._lock.levels, *self._lock.retired[::-1]) if self._lock else ():
            self._boards[each.id.casefold()].append(each)
        self._measure = [to_data(self._file.rules or Rules()), *[self._player] * bool(self._player)]
        """What a level is calibrated under."""

    def read(self) -> Pack:
        tables, levels, unnamed, numbers = self._file.levels, list[Plan | LockedLevel](), {}, dict[str, int]()
        starts = [number for number, line in enumerate(self._lines) if _TABLE.match(line)]
        if len(starts) != len(tables):  # they are inline tables
            starts = [number for number, line in enumerate(self._lines) for _ in re.findall(r"(?:^|[\[,])\s*\{", line)]
        starts = [*(starts if len(starts) == len(tables) else [0] * len(tables)), len(self._lines)]
        for index, table in enumerate(tables):
            number, span = len(levels) + 1, range(starts[index], max(starts[index] + 1, starts[index + 1]))
            with self._at(span, number):
                place = f"{self._path}, line {span.start + 1}: level {number}"
                for level in (
                    self._series(table, place, number) if "count" in table else [self._single(table, place, number)]
                ):
                    levels.append(level)
                    if not level.id:
                        unnamed[len(levels)] = index
                    elif numbers.setdefault(level.id.casefold(), len(levels)) != len(levels):
                        raise UsageError(f"the id {quote(level.id)} is level {numbers[level.id.casefold()]}'s already")
                if len(levels) > MAX_LEVELS:
                    raise UsageError(f"a pack has at most {MAX_LEVELS:,} levels")
        with self._at(range(len(self._lines))):
            if not levels:
                raise UsageError(f"a pack has 1 to {MAX_LEVELS:,} [[levels]], not 0")
            name = printable((self._file.name or (self._lock.name if self._lock else self._path.stem)).strip())[:64]
        files = (*dict.fromkeys(self._files), self._path.with_suffix(LOCK))
        return Pack(
            path=self._path, name=name, rules=self._file.rules, tools=self._file.tools, levels=tuple(levels),
            lock=self._lock, files=files, unnamed=unnamed,
        )  # fmt: skip

    def _single(self, table: Mapping[str, Any], place: str, number: int) -> Plan | LockedLevel:
        entry = from_data(table, _Entry)
        form: Any = None
        if [entry.layout, entry.template, entry.setup].count(None) != 2:
            raise UsageError(
                "give one of layout, template and setup; layout is missing"
                if not table.keys() & {"layout", "template", "setup"}
                else "give only one of layout, template and setup"
            )
        if (entry.tiles is None) != (entry.template is None):
            raise UsageError("template and tiles go together")
        if entry.setup is None and entry.target is None:
            raise UsageError("target is missing")
        _check_rates("target", entry.target or 0)
        if entry.setup is not None:
            if entry.reroll or entry.face_down:
                raise UsageError("a setup is one board, so it takes no reroll or face_down")
            self._files.append(file := self._path.parent / entry.setup.strip())
            name, form = printable(file.stem), read_board(file)
        elif entry.layout is not None:
            name, form, file = self._layout(entry.layout.strip(), self._path.parent)
            self._files.append(file)
            if not 0 <= entry.face_down <= len(form):
                raise UsageError(f"face_down must be from 0 to {len(form)}, not {entry.face_down}")
        elif (name := (entry.template or "").strip().lower()) not in TEMPLATES:
            raise UsageError(unknown("template", name, TEMPLATES))
        elif not 16 <= (entry.tiles or 0) <= 152:
            raise UsageError(f"a template's tiles must be from 16 to 152, not {entry.tiles}")
        asked = [name, entry.tiles] if form is None else getattr(form, "digest", None) or checksum(form.text)
        target = None if entry.target is None else round(float(entry.target), 3)
        source, id = (
            checksum([asked, target, entry.face_down, entry.reroll, *self._measure]),
            self._id(entry.id),
        )
        as_at_first = not (entry.reroll or self._player) and table.keys() <= {*_FIRST_KEYS, "reroll"}
        return self._kept(id, source) or Plan(
            place=place, number=number, id=id, source=source, template=name, form=form or entry.tiles or 0,
            target=target, face_down=entry.face_down, reroll=entry.reroll, by_number=as_at_first,
            player=self._player, bot=self._bot,
        )  # fmt: skip

    def _series(self, table: Mapping[str, Any], place: str, first: int) -> Iterator[Plan | LockedLevel]:
        """A locked level outlasts a change of the count or of the folder's files, so that a series can grow."""
        if not isinstance(table.get("reroll", {}), dict):
            raise UsageError("in a series, reroll names the levels, as in { valley-7 = 1 }")
        series = from_data(table, Series)
        _check_rates("target", *series.target)
        _check_rates("relief", series.relief)
        ids = {number: self._id(f"{series.id.strip()}-{number}") or "" for number in range(1, series.count + 1)}
        rerolls = {id.casefold(): value for id, value in series.reroll.items()}
        if rerolls.keys() - map(str.casefold, ids.values()) or not all(each in REROLLS for each in rerolls.values()):
            raise UsageError(f"reroll must give numbers from 0 to ids from {ids[1]} to {ids[series.count]}")
        asked = checksum(to_data([evolve(series, id="", count=1, reroll={}), *self._measure]))
        earlier = {
            n: each
            for n, id in ids.items()
            for each in self._boards[id.casefold()][::-1]
            if each.source.startswith(asked)
        }
        if len(earlier) == len(ids):
            chosen: Iterable[Named | None] = [None] * len(ids)
        else:
            shapes = self._folder(series.shapes) if series.shapes else built_in_shapes()
            chosen = series.choose(shapes, {number: each.template for number, each in earlier.items()})
        for (number, id), named in zip(ids.items(), chosen, strict=True):
            reroll = rerolls.get(id.casefold(), 0)
            if kept := self._kept(id, source := f"{asked}/{reroll}"):
                yield kept
                continue
            target = series.target_at(number) if named else earlier[number].target  # a reroll keeps its shape too
            name, shape = named or (earlier[number].template, earlier[number].board.shape)
            yield Plan(
                place=place, number=first + number - 1, id=id, source=source, template=name, form=shape,
                target=target, face_down=series.face_down, reroll=reroll, player=self._player, bot=self._bot,
            )  # fmt: skip

    def _folder(self, name: str) -> list[Named]:
        if not (folder := self._path.parent / name.strip()).is_dir():
            raise UsageError(f"shapes: there is no folder {folder}")
        layouts = read_folder(folder)
        self._files += [each.path for each in layouts]
        if bad := [each for each in layouts if isinstance(each, BadLayout)]:
            raise UsageError(f"shapes: {bad[0].fault}")
        return [Named(each.name, each.shape) for each in layouts if isinstance(each, Layout)]

    def _kept(self, id: str | None, source: str) -> LockedLevel | None:
        """To undo an edit brings the board back."""
        level = next((each for each in self._boards[(id or "").casefold()] if each.source == source), None)
        return evolve(level, retired=False) if level and level.retired else level

    def _id(self, typed: str | None) -> str | None:
        """As it was first locked, since players' progress is kept by it."""
        if typed is not None and not _ID.fullmatch(typed := typed.strip()):
            raise UsageError(f"id must be up to 64 letters, digits, dots and dashes, unlike {quote(typed)}")
        return earlier[0].id if typed and (earlier := self._boards[typed.casefold()]) else typed

    @contextmanager
    def _at(self, span: range, level: int | None = None) -> Iterator[None]:
        """Give an error the line, among these, of the key or the file that it names first."""
        try:
            yield
        except UsageError as error:
            said, found = str(error), []
            for number in span:
                if key := _KEY.match(line := self._lines[number]):
                    names = [key[2], *re.findall(r"""=\s*["']([^"':]+)""", line)]
                    found += [
                        (bool(key[1]), at.start(), number)
                        for each in names
                        if (at := re.search(rf"(?<![\w-]){re.escape(each)}(?![\w-])", said))
                    ]
            line_number = 1 + min(found, default=(False, 0, span.start))[-1]
            raise UsageError(f"{self._path}, line {line_number}: {f'level {level}: ' if level else ''}{said}") from None


def _check_rates(key: str, *rates: float) -> None:
    for rate in rates:
        if not 0 <= rate <= 1:
            raise UsageError(f"{key} is a win rate from 0 to 1, not {rate}")
