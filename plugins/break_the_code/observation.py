"""What one player sees: their own tiles, the table, and what they have heard."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from break_the_code.events import Events
from break_the_code.notation import ASKS, PASS, Ask, Guess, Hand, Move, Pass, guess_of, hand_text
from break_the_code.options import Options
from break_the_code.rules import CARD_OF, CARDS, TILES, alike
from turnloom import Outcome, Step, Turn, draw
from turnloom.kit.sequences import LazySequence
from turnloom.protocols import Data

if TYPE_CHECKING:
    from break_the_code.deduction import Knowledge
    from break_the_code.game import BreakTheCode
    from break_the_code.state import State


def refusal(move: object, table: Sequence[int], right: int, size: int) -> str | None:
    """Why the player to move may not make it. Only the cards showing and the seats that are right bear on that."""
    if type(move) is Ask:
        return "final-round" if right else None if CARD_OF[move.question] in table else "card-not-on-table"
    if type(move) is Guess:
        return move.refusal(size)
    return "not-an-action" if type(move) is not Pass else None if right else "pass-not-allowed"


class Observation(NamedTuple):
    game: "BreakTheCode"
    player: int
    hand: Hand
    table: tuple[int, ...]
    drawn: tuple[int, ...]
    """Every card that has been on the table, in the order it came."""
    events: Events
    """Of the round under way."""
    tied_rounds: tuple[Events, ...]
    out: int
    right: int
    turn: Turn | None
    outcome: Outcome | None

    @property
    def options(self) -> Options:
        return self.game.options

    @property
    def tiles(self) -> list[str]:
        return hand_text(self.hand).split()

    @property
    def cards(self) -> list[str]:
        """Those on the table."""
        return [CARDS[card] for card in self.table]

    @property
    def unseen_cards(self) -> list[int]:
        """Those still in the deck, in no telling order."""
        return [card for card in range(len(CARDS)) if card not in self.drawn]

    @property
    def eliminated(self) -> list[int]:
        return [seat for seat in range(self.game.players) if self.out >> seat & 1]

    @property
    def final_round(self) -> bool:
        return self.right != 0

    @property
    def asks(self) -> list[Ask]:
        """The questions that the table offers."""
        return [] if self.right else [ask for card in self.table for ask in ASKS_OF[card]]

    @property
    def actions(self) -> Sequence[Move]:
        if not self.turn or self.turn.player != self.player:
            return ()
        others, hands = [PASS] if self.right else self.asks, every_hand(len(self.hand))
        return LazySequence(
            len(others) + len(hands),
            lambda index: others[index] if index < len(others) else guess_of(hands[index - len(others)]),
            lambda move: not refusal(move, self.table, self.right, len(self.hand)),
        )

    @property
    def history(self) -> list[Step]:
        return [event.step() for events in (*self.tied_rounds, self.events) for event in events]

    def knowledge(self) -> "Knowledge":
        """All that follows from what this player has seen. It needs Numba."""
        from break_the_code.deduction import knowledge_of

        return knowledge_of(self.game.players, self.player, self.hand, self.events)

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
            "cards",
            "eliminated",
            "final_round",
            "history",
        )
        return {name: getattr(self, name) for name in names} | {"rematches": len(self.tied_rounds)}


ASKS_OF = [[ask for ask in ASKS if ask.card == card] for card in CARDS]


@cache
def every_hand(size: int) -> list[Hand]:
    return [hand for hand in combinations(range(TILES), size) if alike(hand) == hand]
