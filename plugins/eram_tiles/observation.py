"""What the player sees."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from attrs import frozen

from eram_tiles import rules
from eram_tiles.boards.board import FACE_NAMES
from eram_tiles.boards.shape import Shape, Wiring
from eram_tiles.notation import HINT, SHUFFLE, UNDO, Move
from eram_tiles.shuffling import can_shuffle
from turnloom import Outcome, engine
from turnloom.protocols import Data

if TYPE_CHECKING:
    from eram_tiles.game import Eram


@frozen
class Tile:
    """A tile on the board. `face` is None while it is face down or wholly hidden."""

    number: int
    x: int
    y: int
    z: int
    face: str | None
    down: bool
    free: bool


@frozen
class Tools:
    undos: int
    hints: int
    shuffles: int


class Frame(NamedTuple):
    """What an undo returns to."""

    tableau: bytes
    """Its words."""
    known: bytes | None
    """The faces known before a shuffle. None before any other move."""


def undoable(frames: Sequence[Frame]) -> int:
    """As `Board.undoable`."""
    return next((count for count, frame in enumerate(reversed(frames)) if frame.known), len(frames))


@frozen(slots=False, repr=False)
class Observation(engine.Observation):
    game: Eram
    player: Any
    words: bytes
    past: tuple[engine.Entry, ...]
    outcome: Outcome | None
    shape: Shape
    frames: tuple[Frame, ...]

    @property
    def tools(self) -> Tools:
        return Tools(self.position.undos, self.position.hints, self.position.shuffles)

    @engine.cached
    def tableau(self) -> tuple[int, ...]:
        return tuple(self.position.tableau)

    @engine.cached
    def known(self) -> bytes:
        return bytes(self.position.known.tolist())

    @property
    def wiring(self) -> Wiring:
        return self.shape.wiring(self.game.options.blocking)

    @property
    def left(self) -> int:
        return int(self.position.tableau[rules.LEFT])

    @engine.cached
    def tray(self) -> tuple[str | None, ...]:
        """The faces held, oldest first."""
        return _held_faces(self.position.tableau[rules.TRAY])

    @property
    def last_slot(self) -> bool:
        return len(self.tray) == rules.SLOTS - 1

    @property
    def free(self) -> list[int]:
        """The numbers of the free tiles, rising."""
        tableau = self.position.tableau
        return sorted(tableau[rules.FREE : rules.FREE - tableau[rules.FREE_COUNT] : -1])

    @property
    def tiles(self) -> list[Tile]:
        """The tiles still on the board."""
        return [self.tile(tile) for tile in range(len(self.shape)) if not self.tableau[tile] & rules.GONE]

    def tile(self, number: int) -> Tile:
        tiles, tableau, known = self._for_tiles
        tile: Tile = tiles[number, tableau[number], known[number]]
        return tile

    @engine.cached
    def _for_tiles(self) -> tuple[_Tiles, Any, Any]:
        return _tiles_of(self.shape), self.position.tableau, self.position.known

    def legal_actions(self) -> Sequence[Move]:
        moves: Any = engine.Observation.legal_actions(self)
        if self.game.plays_in_bulk or not moves:
            return moves  # type: ignore[no-any-return]
        return (*moves, *[tool for tool in (UNDO, HINT, SHUFFLE) if not self.tool_refusal(tool)])

    def tool_refusal(self, tool: Move) -> str | None:
        """Why the tool cannot be used now. No secret decides it."""
        if not getattr(self.tools, f"{tool.verb}s"):
            return "no-tool-left"
        if tool.verb == "undo" and not self.frames:
            return "nothing-to-undo"
        if tool.verb == "shuffle" and self.options.pairs_only and not can_shuffle(self):
            return "no-solution"
        return None

    if TYPE_CHECKING:

        @property
        def actions(self) -> Sequence[Move]: ...

    def to_data(self) -> Data:
        names = ("player", "turn", "outcome", "options", "tiles", "left", "tray", "last_slot", "tools", "history")
        return {name: getattr(self, name) for name in names}

    def __repr__(self) -> str:
        return f"<ERAM observation: {self.left} tiles left, tray {list(self.tray)}>"


def result_of(move: Move, left: int, tray: int, shown: bytes) -> Data:
    faces = list(_held_faces(tray)) if tray else []
    result: dict[str, Any] = {"left": left, "tray": faces, "last_slot": len(faces) == rules.SLOTS - 1}
    if move.verb == "flip":
        result["face"] = FACE_NAMES[shown[0]]
    elif move.verb == "shuffle":
        result["faces"] = [FACE_NAMES[face] for face in shown]
    return result


class _Tiles(dict[tuple[int, int, int], Tile]):
    """A shape's tiles by number, mark and face. A bot looks at many each move, and few of them change."""

    def __init__(self, shape: Shape) -> None:
        self._places = shape.places

    def __missing__(self, key: tuple[int, int, int]) -> Tile:
        number, mark, face = key
        name = FACE_NAMES[face] if rules.is_visible(mark) else None
        tile = self[key] = Tile(number, *self._places[number], name, bool(mark & rules.DOWN), rules.is_free(mark))
        return tile


_tiles_of = lru_cache(maxsize=4)(_Tiles)


@lru_cache(maxsize=2**12)
def _held_faces(tray: int) -> tuple[str | None, ...]:
    return tuple([FACE_NAMES[face] for face in tray.to_bytes(rules.SLOTS, "little") if face])
