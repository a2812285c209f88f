"""A designer's campaign as it ships: every board, as JSON with a level to a line. This is a stored format."""

from array import array
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

from attrs import frozen

from eram_tiles.boards.board import DealtBoard, check_counts
from eram_tiles.boards.dealing import Certified
from eram_tiles.boards.shape import shape_of
from eram_tiles.notation import notations, parse
from eram_tiles.options import Options
from eram_tiles.rules import FACES
from turnloom import TurnloomError, UsageError, from_data, jsons, option, to_data

FORMAT = 1
MAX_BYTES = 200_000_000


@frozen
class Rules:
    blocking: Literal["strict", "classic"] = option("strict", "as the game's option")
    tray: Literal["singles", "pairs"] = option("singles", "as the game's option")

    @classmethod
    def of(cls, options: Options) -> Self:
        return cls(options.blocking, options.tray)

    def options(self, **more: int) -> Options:
        return Options(blocking=self.blocking, tray=self.tray, **more)  # type: ignore[arg-type]


@frozen
class Grants:
    first: int = option(3, "of each tool, for a new player", within=range(1001))
    every: int = option(5, "levels, for one more of each; 0 for never", within=range(10_001))

    def earned(self, cleared: int) -> int:
        """How many of each tool a player has been given, once this many levels are cleared."""
        return self.first + (cleared // self.every if self.every else 0)


@frozen(kw_only=True)
class LockedLevel:
    id: str
    template: str
    target: float | None = None
    win_rate: float
    player: str | None = None
    """The bot that those two are of, unless it is `greedy`."""
    reach: tuple[float, ...] = ()
    """If the target was missed: about the lowest and highest win rates among the deals that were tried."""
    retired: bool = False
    """A board that was once this id's. It is kept so that a late completion can still be confirmed."""
    rules: Rules
    needs: tuple[str, ...] = ()
    source: str
    """A checksum of what the pack asked for."""
    digest: str
    places: str
    faces: str
    down: str
    certificate: str

    @staticmethod
    def written(certified: Certified) -> dict[str, str]:
        board, moves = certified
        return {
            "digest": board.digest,
            "places": board.shape.text.decode(),
            "faces": board.faces.hex(),
            "down": " ".join([str(tile) for tile, down in enumerate(board.down) if down]),
            "certificate": ",".join(notations(moves)),
        }

    @property
    def tiles(self) -> int:
        return len(self.faces) // 2

    @property
    def board(self) -> DealtBoard:
        """Raises UsageError if it has been edited."""
        try:
            places = [place.split(",") for place in self.places.split(";")[:-1]]
            shape = shape_of(tuple([(int(x), int(y), int(z)) for x, y, z in places]))
            faces, down = bytes.fromhex(self.faces), set(map(int, self.down.split()))
            board = DealtBoard(shape, faces, bytes([tile in down for tile in range(len(shape))]))
            check_counts(faces)
            if board.digest == self.digest and len(faces) == len(shape) and 0 < min(faces) <= max(faces) <= FACES:
                return board
        except ValueError:
            pass
        raise self._damaged()

    @property
    def certified(self) -> Certified:
        try:
            numbers: list[Any] = [parse(move).number for move in self.certificate.split(",")]
            return Certified(self.board, array("q", numbers))
        except TurnloomError, TypeError:
            raise self._damaged() from None

    def _damaged(self) -> UsageError:
        return UsageError(f"the lock's line for {self.id} is damaged: restore it, as a lock is not to be edited")


@frozen
class _Heading:
    format: int
    game: str
    name: str
    tools: tuple[Grants, ...]
    boards: int
    """How many lines follow, so that a file that is cut short is noticed."""


@frozen(slots=False)
class Lock:
    name: str
    """Of the campaign, in profiles and on servers."""
    tools: tuple[Grants, ...]
    """The pack's, and then those of its earlier versions."""
    levels: tuple[LockedLevel, ...]
    retired: tuple[LockedLevel, ...] = ()

    @cached_property
    def numbers(self) -> dict[str, int]:
        """By id, from 1."""
        return {level.id: number for number, level in enumerate(self.levels, 1)}

    def most_earned(self, cleared: int) -> int:
        """Of each tool, under any of the pack's versions."""
        return max(each.earned(cleared) for each in self.tools)

    def lines(self) -> Iterator[bytes]:
        for part in (
            _Heading(FORMAT, "eram", self.name, self.tools, len(self.levels) + len(self.retired)),
            *self.levels,
            *self.retired,
        ):
            said = {
                key: value for key, value in to_data(part).items() if value not in (None, []) and value is not False
            }
            yield jsons.dumps(said) + b"\n"


def read_lock(path: Path) -> Lock:
    """Raises UsageError."""
    heading, levels, number = None, list[LockedLevel](), 1
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"it is longer than the limit of {MAX_BYTES:,} bytes")
        for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1):  # noqa: B007
            data = jsons.loads(line) if line.strip() else None
            if heading and data is not None:
                levels.append(from_data(data, LockedLevel))
            elif isinstance(data, dict) and data.get("format", FORMAT) != FORMAT:
                raise UsageError(f"it has format {data['format']}, from a newer Turnloom: upgrade")
            elif data is not None:
                heading = from_data(data, _Heading)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        cause = "it is not JSON, as a lock is" if isinstance(error, jsons.JSONDecodeError) else error
        raise UsageError(f"{path}, line {number}: {cause}") from None
    current, retired = (tuple([level for level in levels if level.retired == wanted]) for wanted in (False, True))
    if not (heading and heading.tools and current) or len({level.id for level in current}) < len(current):
        raise UsageError(f"{path} is damaged: it must have a heading, and then each level once")
    if heading.boards != len(levels):
        raise UsageError(f"{path} is damaged: it should have {heading.boards:,} boards, but has {len(levels):,}")
    return Lock(heading.name, heading.tools, current, retired)
