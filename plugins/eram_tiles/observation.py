"""What the player sees. It is built from visible things only, and is the public half of a state."""

from functools import cached_property
from itertools import combinations
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from attrs import frozen

from eram_tiles import rules
from eram_tiles.boards.board import FACE_NAMES
from eram_tiles.boards.shape import Shape, Wiring
from eram_tiles.notation import HINT, SHUFFLE, UNDO, Move, unpacked
from eram_tiles.options import Options
from eram_tiles.shuffling import can_shuffle
from turnloom import Outcome, Step, Turn, draw
from turnloom.protocols import Data

if TYPE_CHECKING:
    from eram_tiles.game import Eram
    from eram_tiles.state import State

OUTCOMES = {
    rules.PLAYING: None,
    rules.CLEARED: Outcome((0,), (1,), (1.0,), "cleared"),
    rules.TRAY_FULL: Outcome((), (0,), (0.0,), "tray-full"),
    rules.NO_MOVES: Outcome((), (0,), (0.0,), "no-moves"),
}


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

    tableau: tuple[int, ...]
    known: bytes | None
    """The faces known before a shuffle. None before any other move."""


Past = tuple[Move, int, int, bytes]
"""A move, the tiles left and the tray after it, and the faces that a flip or a shuffle showed."""


@frozen(repr=False)
class Observation:
    game: "Eram"
    shape: Shape
    tableau: tuple[int, ...]
    """The position, as `rules` lays it out."""
    known: bytes
    """Per tile, the number of its face if the player has seen it since the last shuffle, or else 0."""
    tools: Tools
    frames: tuple[Frame, ...]
    past: tuple[Past, ...]
    outcome: Outcome | None

    @property
    def player(self) -> int:
        return 0

    @property
    def options(self) -> Options:
        return self.game.options

    @property
    def wiring(self) -> Wiring:
        return self.shape.wiring(self.game.options.blocking)

    @property
    def turn(self) -> Turn | None:
        return None if self.outcome else Turn(0, len(self.past))

    @property
    def left(self) -> int:
        return self.tableau[rules.LEFT]

    @property
    def tray(self) -> tuple[str | None, ...]:
        """The faces held, oldest first."""
        return _held_faces(self.tableau[rules.TRAY])

    @property
    def last_slot(self) -> bool:
        return len(self.tray) == rules.SLOTS - 1

    @property
    def free(self) -> list[int]:
        """The numbers of the free tiles, rising."""
        return sorted(self.tableau[rules.FREE : rules.FREE - self.tableau[rules.FREE_COUNT] : -1])

    @property
    def tiles(self) -> list[Tile]:
        """The tiles still on the board."""
        return [self.tile(tile) for tile in range(len(self.known)) if not self.tableau[tile] & rules.GONE]

    def tile(self, number: int) -> Tile:
        mark = self.tableau[number]
        face = FACE_NAMES[self.known[number]] if rules.is_visible(mark) else None
        return Tile(number, *self.shape.places[number], face, bool(mark & rules.DOWN), rules.is_free(mark))

    @property
    def history(self) -> list[Step]:
        return [step(*past) for past in self.past]

    @cached_property
    def actions(self) -> tuple[Move, ...]:
        if self.outcome:
            return ()
        tableau, known, pairs_only = self.tableau, self.known, self.game.options.pairs_only
        tried = []
        by_face: dict[int, list[int]] = {}
        for tile in self.free:
            tried.append((rules.FLIP if tableau[tile] & rules.DOWN else rules.TAKE, tile, tile))
            by_face.setdefault(known[tile], []).append(tile)
        tried += [(rules.MATCH, *pair) for face in by_face if face for pair in combinations(by_face[face], 2)]
        legal = [unpacked(rules.pack(*code)) for code in tried if not rules.refusal(tableau, known, pairs_only, *code)]
        return (*legal, *[tool for tool in (UNDO, HINT, SHUFFLE) if not self.tool_refusal(tool)])

    def tool_refusal(self, tool: Move) -> str | None:
        """Why the tool cannot be used now. No secret decides it."""
        if not getattr(self.tools, f"{tool.verb}s"):
            return "no-tool-left"
        if tool.verb == "undo" and not self.frames:
            return "nothing-to-undo"
        if tool.verb == "shuffle" and self.options.pairs_only and not can_shuffle(self):
            return "no-solution"
        return None

    def sample(self, rng: Random) -> "State":
        return self.game.sample(self, rng)

    def _repr_html_(self) -> str:
        return draw(self.game, self)

    def to_data(self) -> Data:
        names = (
            "player",
            "turn",
            "outcome",
            "options",
            "tiles",
            "left",
            "tray",
            "last_slot",
            "tools",
            "history",
        )
        return {name: getattr(self, name) for name in names}

    def __repr__(self) -> str:
        return f"<ERAM observation: {self.left} tiles left, tray {list(self.tray)}>"


def step(move: Move, left: int, tray: int, shown: bytes) -> Step:
    faces = list(_held_faces(tray)) if tray else []
    result: dict[str, Any] = {"left": left, "tray": faces, "last_slot": len(faces) == rules.SLOTS - 1}
    if move.verb == "flip":
        result["face"] = FACE_NAMES[shown[0]]
    elif move.verb == "shuffle":
        result["faces"] = [FACE_NAMES[face] for face in shown]
    return Step(0, move, result)


def _held_faces(tray: int) -> tuple[str | None, ...]:
    return tuple([FACE_NAMES[face] for face in tray.to_bytes(rules.SLOTS, "little") if face])
