"""A game in progress: the player's view, and the secrets behind it. The three tools are here."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from attrs import evolve, field, frozen

from eram_tiles import rules
from eram_tiles.boards.board import DealtBoard
from eram_tiles.notation import Move
from eram_tiles.observation import OUTCOMES, Frame, Observation, Tools, step
from eram_tiles.shuffling import shuffled
from turnloom import IllegalAction, Outcome, Step, Turn, UsageError, draw
from turnloom.protocols import Data
from turnloom.rng import stream

if TYPE_CHECKING:
    from eram_tiles.game import Eram


@frozen
class Deal:
    seed: int
    pinned: bool
    board: DealtBoard
    recordable: bool = True

    @property
    def setup(self) -> Data:
        return self.board.setup

    @property
    def digest(self) -> str:
        return self.board.digest


@frozen(repr=False)
class State:
    view: Observation
    deal: Deal
    dealt: tuple[bytes, ...]
    """The faces as dealt, and after each shuffle that is not undone."""
    shuffles: tuple[bytes, ...] = ()
    """The faces on the board after every shuffle, for the referee's history."""
    work: int = field(default=0, eq=False)
    """What the shuffles have cost. A replay is refused past a limit."""

    @property
    def game(self) -> "Eram":
        return self.view.game

    @property
    def turn(self) -> Turn | None:
        return self.view.turn

    @property
    def outcome(self) -> Outcome | None:
        return self.view.outcome

    @property
    def faces(self) -> bytes:
        return self.dealt[-1]

    @property
    def history(self) -> list[Step]:
        shuffles = iter(self.shuffles)
        return [
            step(move, left, tray, next(shuffles) if move.verb == "shuffle" else shown)
            for move, left, tray, shown in self.view.past
        ]

    def _repr_html_(self) -> str:
        return draw(self.game, self.observe(0), self)

    def observe(self, player: int) -> Observation:
        if player != 0:
            raise UsageError(f"eram has one player, number 0, not {player!r}")
        return self.view

    def apply(self, action: Move) -> "State":
        if self.view.outcome:
            raise IllegalAction("game-over", action)
        if not isinstance(action, Move):
            raise IllegalAction("not-an-action", action)
        if action.code:
            return self._play(action, *action.code)
        if reason := self.view.tool_refusal(action):
            raise IllegalAction(reason, action)
        kind = f"{action.verb}s"
        tools = evolve(self.view.tools, **{kind: getattr(self.view.tools, kind) - 1})
        state, shown = evolve(self, view=evolve(self.view, tools=tools)), b""
        if action.verb == "undo":
            state = state.rewound()
        elif action.verb == "shuffle":
            state = state._shuffled()
            shown = _where(rules.is_visible, state.view.tableau, state.faces)
        view = state.view
        return evolve(state, view=evolve(view, past=(*view.past, (action, view.left, view.tableau[rules.TRAY], shown))))

    def _play(self, move: Move, verb: int, first: int, second: int) -> "State":
        view, faces = self.view, self.dealt[-1]
        pairs_only = view.game.options.pairs_only
        if refusal := rules.refusal(view.tableau, faces, pairs_only, verb, first, second):
            raise IllegalAction(rules.REFUSALS[refusal], move)
        links, tableau, known = view.wiring.links, list(view.tableau), bytearray(view.known)
        rules.play(links, tableau, faces, verb, first, second)
        rules.reveal(links, tableau, faces, known, first)
        if verb == rules.MATCH:
            rules.reveal(links, tableau, faces, known, second)
        flip = verb == rules.FLIP
        after = Observation(
            view.game,
            view.shape,
            tuple(tableau),
            bytes(known),
            view.tools,
            view.frames if flip else (*view.frames, Frame(view.tableau, None)),
            (
                *view.past,
                (move, tableau[rules.LEFT], tableau[rules.TRAY], faces[first : first + 1] if flip else b""),
            ),
            OUTCOMES[rules.ending(tableau, faces, pairs_only)],
        )
        return State(after, self.deal, self.dealt, self.shuffles, self.work)

    def rewound(self) -> "State":
        """The position that an undo returns to, without the move itself. The view must have a frame."""
        view = self.view
        tableau, known = view.frames[-1]
        dealt = self.dealt if known is None else self.dealt[:-1]
        tableau = rules.undone(tableau, view.tableau, len(view.known))
        known = bytes(map(max, known or view.known, _where(rules.is_visible, tableau, dealt[-1])))
        view = evolve(view, tableau=tableau, known=known, frames=view.frames[:-1], outcome=None)
        return evolve(self, view=view, dealt=dealt)

    def _shuffled(self) -> "State":
        view = self.view
        faces, work = shuffled(view, self.faces, stream("eram", "shuffle", self.deal.seed, len(self.shuffles)))
        view = evolve(
            view,
            known=_where(lambda mark: bool(mark & rules.GONE) or rules.is_visible(mark), view.tableau, faces),
            frames=(*view.frames, Frame(view.tableau, view.known)),
        )
        on_board = _where(lambda mark: not mark & rules.GONE, view.tableau, faces)
        return State(view, self.deal, (*self.dealt, faces), (*self.shuffles, on_board), self.work + work)

    def __repr__(self) -> str:
        return f"<ERAM state: {self.view.left} tiles left after {len(self.view.past)} moves>"


def first_state(game: "Eram", deal: Deal) -> State:
    board, options = deal.board, game.options
    tableau = tuple(rules.lay_out(board.shape.wiring(options.blocking).start, board.down))
    view = Observation(
        game,
        board.shape,
        tableau,
        _where(rules.is_visible, tableau, board.faces),
        Tools(options.undos, options.hints, options.shuffles),
        frames=(),
        past=(),
        outcome=OUTCOMES[rules.ending(tableau, board.faces, options.pairs_only)],
    )
    return State(view, deal, (board.faces,))


def _where(test: Callable[[int], bool], tableau: Sequence[int], faces: bytes) -> bytes:
    """The faces of the tiles whose marks pass the test, and 0 for the others."""
    return bytes([face if test(mark) else 0 for mark, face in zip(tableau, faces, strict=False)])
