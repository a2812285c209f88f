"""Break the Code as a `turnloom.Game`: its notation and its deals."""

from random import Random
from typing import TYPE_CHECKING, Any, ClassVar

from break_the_code import notation, rules
from break_the_code.dealing import Deal, Layout, dealt, read_setup
from break_the_code.events import Event
from break_the_code.notation import UNHEARD, Ask, Guess, Pass
from break_the_code.observation import Observation
from break_the_code.options import Options
from break_the_code.position import ENDINGS, Table
from break_the_code.sampling import sample
from break_the_code.state import State
from turnloom import engine
from turnloom.protocols import Data


class BreakTheCode(engine.Game):
    name: ClassVar[str] = "btc"
    title: ClassVar[str] = "Break the Code: deduce the hidden tiles from the answers to question cards"
    options_type: ClassVar[Any] = Options
    position_type = Table
    state_type = State
    observation_type = Observation
    endings = ENDINGS
    move_limit = rules.MOVE_LIMIT
    action = staticmethod(notation.move_of)
    parse = staticmethod(notation.parse)

    options: Options

    if TYPE_CHECKING:

        def start(self, seed: int | None = None, setup: Data | None = None) -> State: ...

    @property
    def plays_in_bulk(self) -> bool:
        return not self.options.rematch

    @classmethod
    def tidy_score(cls, score: float) -> float:
        return score

    def number_of(self, action: Any) -> int | None:
        return action.number if type(action) in (Ask, Guess, Pass) else None

    def refusal(self, position: Table, action: Any) -> str:
        if type(action) is Ask:
            return "final-round" if position.right else "card-not-on-table"
        if type(action) is Guess:
            return action.refusal(position.hand_size) or ""
        return "pass-not-allowed" if type(action) is Pass else "not-an-action"

    def sealed_action(self, action: Guess) -> Guess:
        return UNHEARD

    def report(self, position: Table, move: int) -> tuple[tuple[int, ...], bool]:
        """An `Event`'s answers, and whether it is correct."""
        if move < rules.QUESTIONS:
            return tuple([said[move] - 1 for said in position.said[: position.players]]), False
        return (), bool(position.correct)

    def result(self, entry: engine.Entry) -> Data:
        return Event(entry.seat, entry.action, *entry.report).result()

    def deal(self, seed: int, setup: Data | None) -> Deal:
        layout = dealt(self.players, seed, 0) if setup is None else read_setup(self.players, setup)
        return self.deal_of(layout, seed, pinned=setup is not None)

    def deal_of(self, layout: Layout, seed: int, *, pinned: bool) -> Deal:
        return Deal(self, seed, pinned, layout.first_words(self, self.options.max_turns), True, layout)

    def first_state(self, deal: Deal) -> State:
        return State(self, deal, deal.words, (), deal.layout, ())

    def sample(self, observation: Observation, rng: Random) -> State:
        return sample(observation, rng)

    def for_search(self, observation: Observation, rng: Random) -> Table:
        from break_the_code.imagining import imagined  # only now is NumPy needed

        return imagined(observation, rng)
