"""Choosing a pack's boards for good."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from attrs import evolve

from eram_tiles.design.packs.plans import Plan, make
from eram_tiles.design.packs.reading import LOCK, Pack, read_pack
from eram_tiles.levels.locks import Lock, LockedLevel, Rules
from turnloom import UsageError
from turnloom_sim.files import check_output, replace_file, sole_writer
from turnloom_sim.runner.planning import workers_for
from turnloom_sim.runner.settings import WorkSettings
from turnloom_sim.workers.mapping import parallel_map
from turnloom_sim.workers.progress import track

_WORKERS_FROM_LEVELS = 40
_HEADER = re.compile(rb"""^(?:\xef\xbb\xbf)?[ \t]*\[\[[ \t]*["']?levels["']?[ \t]*\]\][^\r\n]*(\r?\n)""", re.MULTILINE)
_INLINE = re.compile(rb"(?:^|[\[,])[ \t]*\{()", re.MULTILINE)


def lock_pack(path: Path, work: WorkSettings) -> tuple[Pack, Lock]:
    """The pack as it was, and its new lock. Each file is replaced whole, and only when all the work is done."""
    if path.suffix.lower() == LOCK:
        raise UsageError(f"{path} is a lock: name its pack")
    check_output(path.with_suffix(LOCK), [path])
    with sole_writer(path.with_suffix(LOCK)):
        pack, text = read_pack(path), path.read_bytes()
        levels, old = chosen_levels(pack, work), pack.lock
        current = {(each.id, each.digest, each.rules) for each in levels}
        earlier = {(each.id, each.digest, each.rules): each for each in ((*old.retired, *old.levels) if old else ())}
        retired = tuple([evolve(each, retired=True) for key, each in earlier.items() if key not in current])
        lock = Lock(pack.name, tuple(dict.fromkeys([pack.tools, *(old.tools if old else ())])), levels, retired)
        named = _with_ids(path, text, {table: levels[number - 1].id for number, table in pack.unnamed.items()})
        if path.read_bytes() != text:
            raise UsageError(f"{path} was edited while it was being locked, so nothing was written: lock it again")
        # The lock goes first. If the pack then stays as it was, locking again gives the same boards and ids.
        replace_file(path.with_suffix(LOCK), b"".join(lock.lines()))
        if named != text:
            replace_file(path, named)
    return pack, lock


def chosen_levels(pack: Pack, work: WorkSettings) -> tuple[LockedLevel, ...]:
    """Every level with its board and an id, as locking would give them."""
    plans = [each for each in pack.levels if isinstance(each, Plan)]
    with workers_for(work, len(plans) >= _WORKERS_FROM_LEVELS) as workers:
        made = iter(
            list(track(parallel_map(partial(make, pack.rules or Rules()), plans, workers), "calibrating", len(plans)))
        )
    levels = [next(made) if isinstance(each, Plan) else each for each in pack.levels]
    in_use = {each.id.casefold() for each in levels}
    once_used = {
        each.id.casefold(): each.digest for each in ((*pack.lock.retired, *pack.lock.levels) if pack.lock else ())
    }
    for number in pack.unnamed:
        level = levels[number - 1]
        id = next(
            each for each in _ids_for(level) if each not in in_use and once_used.get(each, level.digest) == level.digest
        )
        levels[number - 1] = evolve(level, id=id)
        in_use.add(id)
    return tuple(levels)


def _ids_for(level: LockedLevel) -> Iterator[str]:
    """They follow from the board, so that no two packs give one id to different boards."""
    stem = f"{'-'.join(re.findall(r'[a-z0-9]+', level.template.lower()))[:30] or 'level'}-{level.digest[:6]}"
    yield stem
    yield from (f"{stem}-{number}" for number in count(2))


def _with_ids(path: Path, text: bytes, ids: dict[int, str]) -> bytes:
    """The pack's file with an id at the head of each of these tables, and every other byte as it was."""
    if not ids:
        return text

    def levels_in(source: bytes) -> Any:
        return tomllib.loads(source.decode("utf-8-sig", errors="replace"))["levels"]

    wanted = [table | {"id": ids[index]} if index in ids else table for index, table in enumerate(levels_in(text))]
    for opening, form in ((_HEADER, 'id = "{}"{}'), (_INLINE, ' id = "{}",{}')):
        pieces, done = [], 0
        for index, found in enumerate(opening.finditer(text)):
            if index in ids:
                pieces += [text[done : found.end()], form.format(ids[index], found[1].decode()).encode()]
                done = found.end()
        with suppress(tomllib.TOMLDecodeError):
            if levels_in(named := b"".join([*pieces, text[done:]])) == wanted:
                return named
    raise UsageError(f"{path}: ids cannot be added to its levels, so write each under a line [[levels]]")
