"""A game in progress: the player's view, and the secrets behind it. The three tools are here."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from attrs import evolve, frozen

from eram_tiles import rules
from eram_tiles.board import Board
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
    board: Board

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
            shown = _where(rules.is_visible, state.view.table, state.faces)
        view = state.view
        return evolve(state, view=evolve(view, past=(*view.past, (action, view.left, view.table[rules.TRAY], shown))))

    def _play(self, move: Move, verb: int, first: int, second: int) -> "State":
        view, faces = self.view, self.dealt[-1]
        pairs_only = view.game.options.pairs_only
        if refusal := rules.refusal(view.table, faces, pairs_only, verb, first, second):
            raise IllegalAction(rules.REFUSALS[refusal], move)
        links, table, known = view.wiring.links, list(view.table), bytearray(view.known)
        rules.play(links, table, faces, verb, first, second)
        rules.reveal(links, table, faces, known, first)
        if verb == rules.MATCH:
            rules.reveal(links, table, faces, known, second)
        flip = verb == rules.FLIP
        after = Observation(
            view.game,
            view.shape,
            tuple(table),
            bytes(known),
            view.tools,
            view.frames if flip else (*view.frames, Frame(view.table, None)),
            (
                *view.past,
                (move, table[rules.LEFT], table[rules.TRAY], faces[first : first + 1] if flip else b""),
            ),
            OUTCOMES[rules.ending(table, faces, pairs_only)],
        )
        return State(after, self.deal, self.dealt, self.shuffles)

    def rewound(self) -> "State":
        """The position that an undo returns to, without the move itself. The view must have a frame."""
        view = self.view
        table, known = view.frames[-1]
        dealt = self.dealt if known is None else self.dealt[:-1]
        count = len(view.known)
        # Flips stay.
        table = (
            *[mark & (view.table[tile] | ~rules.DOWN) for tile, mark in enumerate(table[:count])],
            *table[count:],
        )
        known = bytes(map(max, known or view.known, _where(rules.is_visible, table, dealt[-1])))
        view = evolve(view, table=table, known=known, frames=view.frames[:-1], outcome=None)
        return evolve(self, view=view, dealt=dealt)

    def _shuffled(self) -> "State":
        view = self.view
        faces = shuffled(view, self.faces, stream("eram", "shuffle", self.deal.seed, len(self.shuffles)))
        view = evolve(
            view,
            known=_where(lambda mark: bool(mark & rules.GONE) or rules.is_visible(mark), view.table, faces),
            frames=(*view.frames, Frame(view.table, view.known)),
        )
        on_board = _where(lambda mark: not mark & rules.GONE, view.table, faces)
        return State(view, self.deal, (*self.dealt, faces), (*self.shuffles, on_board))

    def __repr__(self) -> str:
        return f"<ERAM state: {self.view.left} tiles left after {len(self.view.past)} moves>"


def first_state(game: "Eram", deal: Deal) -> State:
    board, options = deal.board, game.options
    table = tuple(rules.lay_out(board.shape.wiring(options.blocking).start, board.down))
    view = Observation(
        game,
        board.shape,
        table,
        _where(rules.is_visible, table, board.faces),
        Tools(options.undos, options.hints, options.shuffles),
        frames=(),
        past=(),
        outcome=OUTCOMES[rules.ending(table, board.faces, options.pairs_only)],
    )
    return State(view, deal, (board.faces,))


def _where(test: Callable[[int], bool], table: Sequence[int], faces: bytes) -> bytes:
    """The faces of the tiles whose marks pass the test, and 0 for the others."""
    return bytes([face if test(mark) else 0 for mark, face in zip(table, faces, strict=False)])
