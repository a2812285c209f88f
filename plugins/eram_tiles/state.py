"""A game in progress. The three tools are here, as each needs the past or the seed, which a position lacks."""

from array import array
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Self

from attrs import evolve, field, frozen

from eram_tiles import rules
from eram_tiles.boards.board import DealtBoard
from eram_tiles.notation import Move
from eram_tiles.observation import Frame, Observation, result_of, undoable
from eram_tiles.position import Board
from eram_tiles.shuffling import shuffled
from turnloom import IllegalAction, Step, engine
from turnloom.protocols import Data
from turnloom.rng import stream

if TYPE_CHECKING:
    from eram_tiles.game import Eram


@frozen(slots=False, repr=False)
class Deal(engine.Deal):
    board: DealtBoard

    @property
    def setup(self) -> Data:
        return self.board.setup

    @property
    def digest(self) -> str:
        return self.board.digest


@frozen(slots=False, repr=False)
class State(engine.State):
    game: Eram
    deal: Deal
    words: bytes
    past: tuple[engine.Entry, ...]
    frames: tuple[Frame, ...]
    dealt: tuple[bytes, ...]
    """The faces as dealt, and after each shuffle that is not undone."""
    shuffles: tuple[bytes, ...]
    """The faces on the board after every shuffle, for the referee's history."""
    work: int = field(eq=False)
    """What the shuffles have cost. A replay is refused past a limit."""

    @engine.cached
    def view(self) -> Observation:
        return self.observe(0)

    @property
    def faces(self) -> bytes:
        return self.dealt[-1]

    @property
    def history(self) -> list[Step]:
        skipped = sum(entry.action.verb == "shuffle" for entry in self.past[: self._steps_skipped])
        shuffles = iter(self.shuffles[skipped:])
        return [
            Step(0, move, result_of(move, left, tray, next(shuffles) if move.verb == "shuffle" else shown))
            for _, move, (left, tray, shown), _ in self.past[self._steps_skipped :]
        ]

    def observe(self, player: int | None) -> Observation:
        return Observation(*self.seen_by(player), self.deal.board.shape, self.frames)

    def apply(self, action: Move) -> Self:
        if isinstance(action, Move) and not action.code and self.turn:
            return self._use(action)
        position, entry = self.advanced(action)
        frames = self.frames if action.verb == "flip" else (*self.frames, Frame(bytes(self.position.tableau), None))
        return self.followed_by(position, entry, frames, self.dealt, self.shuffles, self.work)

    def rewound(self) -> Self:
        """The position that an undo returns to, without the move itself. There must be a frame."""
        earlier, known = self.frames[-1]
        dealt = self.dealt if known is None else self.dealt[:-1]
        tableau = rules.undone(array("q", earlier), self.position.tableau, len(self.faces))
        known = bytes(map(max, known or self.view.known, _where(rules.is_visible, tableau, dealt[-1]), strict=True))
        return self._with(dealt, self.frames[:-1], tableau=tableau, known=known, mover=0, ending=rules.PLAYING)

    def _use(self, tool: Move) -> Self:
        if reason := self.view.tool_refusal(tool):
            raise IllegalAction(reason, tool)
        state = self.rewound() if tool.verb == "undo" else self._shuffled() if tool.verb == "shuffle" else self
        tableau, kind = state.position.tableau, f"{tool.verb}s"
        shown = _where(rules.is_visible, tableau, state.faces) if tool.verb == "shuffle" else b""
        entry = engine.Entry(0, tool, (tableau[rules.LEFT], tableau[rules.TRAY], shown))
        words = Board.changed(state.words, **{kind: getattr(self.position, kind) - 1})
        return evolve(state, words=words, past=(*self.past, entry))

    def _shuffled(self) -> Self:
        view = self.view
        faces, work = shuffled(view, self.faces, stream("eram", "shuffle", self.deal.seed, len(self.shuffles)))
        known = _where(lambda mark: bool(mark & rules.GONE) or rules.is_visible(mark), view.tableau, faces)
        state = self._with(
            (*self.dealt, faces), (*self.frames, Frame(bytes(self.position.tableau), view.known)), known=known
        )
        on_board = _where(lambda mark: not mark & rules.GONE, view.tableau, faces)
        return evolve(state, shuffles=(*self.shuffles, on_board), work=self.work + work)

    def _with(self, dealt: tuple[bytes, ...], frames: tuple[Frame, ...], **fields: Any) -> Self:
        words = Board.changed(self.words, faces=dealt[-1], undoable=undoable(frames), **fields)
        return evolve(self, words=words, dealt=dealt, frames=frames)

    def __repr__(self) -> str:
        return f"<ERAM state: {self.view.left} tiles left after {len(self.past)} moves>"


def _where(test: Callable[[int], bool], tableau: Sequence[int], faces: bytes) -> bytes:
    """The faces of the tiles whose marks pass the test, and 0 for the others."""
    return bytes([face if test(mark) else 0 for mark, face in zip(tableau, faces, strict=False)])
