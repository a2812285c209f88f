"""ERAM Tiles as a `turnloom.Game`: its notation and its deals."""

from collections.abc import Hashable
from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar

from eram_tiles import notation, rules, sampling
from eram_tiles.boards.board import DealtBoard, read_setup
from eram_tiles.levels.recipes import CALIBRATED, recipe
from eram_tiles.notation import Move
from eram_tiles.observation import Observation, result_of
from eram_tiles.options import Options
from eram_tiles.position import Board, first_position
from eram_tiles.state import Deal, State
from turnloom import engine
from turnloom.protocols import Data


class Eram(engine.Game):
    name: ClassVar[str] = "eram"
    title: ClassVar[str] = "ERAM Tiles: clear a board of stacked tiles through a tray of four slots"
    players = 1
    options_type: ClassVar[Any] = Options
    position_type = Board
    state_type = State
    observation_type = Observation
    endings = rules.ENDINGS
    move_limit = rules.MOVE_LIMIT
    action = staticmethod(notation.unpacked)
    parse = staticmethod(notation.parse)

    options: Options

    @property
    def numbering(self) -> Hashable:
        return Eram

    @engine.cached
    def plays_in_bulk(self) -> bool:
        return not self.options.has_tools

    def number_of(self, action: Any) -> int | None:
        return action.number if isinstance(action, Move) else None

    def refusal(self, position: Board, action: Any) -> str:
        if not (isinstance(action, Move) and action.code):
            return "not-an-action"
        return rules.REFUSALS[rules.refusal(position.tableau, position.known, self.options.pairs_only, *action.code)]

    def report(self, position: Board, move: int) -> tuple[int, int, bytes]:
        """The tiles left, the tray, and the faces that the move showed."""
        tableau, (verb, tile, _) = position.tableau, rules.unpack(move)
        return tableau[rules.LEFT], tableau[rules.TRAY], bytes([position.known[tile]]) if verb == rules.FLIP else b""

    def result(self, entry: engine.Entry) -> Data:
        return result_of(entry.action, *entry.report)

    def deal(self, seed: int, setup: Data | None) -> Deal:
        if setup is None and self.options.deal == "level":
            return Deal(self, seed, False, self._own_deal.words, True, self._own_deal.board)
        return self.deal_of(self.board(seed, setup), seed, pinned=setup is not None)

    @engine.cached
    def _own_deal(self) -> Deal:
        return self.deal_of(self.board(0))

    def deal_of(self, board: DealtBoard, seed: int = 0, *, pinned: bool = True) -> Deal:
        position = first_position(board, self.options.blocking, self.options.pairs_only, self.is_compiled)
        if (options := self.options).has_tools:
            position.undos, position.hints, position.shuffles = options.undos, options.hints, options.shuffles
        return Deal(self, seed, pinned, bytes(position.words), True, board)

    if TYPE_CHECKING:

        def start(self, seed: int | None = None, setup: Data | None = None) -> State: ...

    def first_state(self, deal: Deal) -> State:
        return State(self, deal, deal.words, (), (), (deal.board.faces,), (), 0)

    def board(self, seed: int, setup: Data | None = None) -> DealtBoard:
        """The board that a game with this seed and setup starts on."""
        if setup is not None:
            return read_setup(setup)
        if self.options.deal == "level":
            return _public_board(self.options.level, self.is_compiled)
        return recipe(self.options.level).certified(seed, compiled=self.is_compiled).board

    def sample(self, observation: Observation, rng: Random) -> State:
        return sampling.sample(observation, rng)

    def for_search(self, observation: Observation, rng: Random) -> Board:
        return sampling.imagined(observation, rng)

    def dealer_seed(self, seed: int) -> int | None:
        """The game's seed if it decides the faces; None for the level's public board."""
        return seed if self.options.deal == "seed" else None


@lru_cache(maxsize=CALIBRATED)
def _public_board(level: int, compiled: bool) -> DealtBoard:
    return recipe(level).certified(compiled=compiled).board
