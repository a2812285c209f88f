"""What one player sees: their own tiles, the table, and what they have heard."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import TYPE_CHECKING

from attrs import frozen

from break_the_code.events import Events, events_of
from break_the_code.notation import ASKS, Ask, Hand, Move, hand_text
from break_the_code.rules import CARDS, TILES, alike
from turnloom import engine
from turnloom.portable import needing_numba
from turnloom.protocols import Data

if TYPE_CHECKING:
    from break_the_code.deduction import Knowledge


@frozen(slots=False, repr=False)
class Observation(engine.Observation):
    ties: tuple[int, ...]
    """How many moves had been made when each earlier round ended."""

    @engine.cached
    def hand(self) -> Hand:
        return () if self.player is None else tuple(self.position.hand[self.player])

    @property
    def table(self) -> Sequence[int]:
        return tuple(self.position.table[: self.position.showing])

    @property
    def drawn(self) -> Sequence[int]:
        """Every card that has been on the table, in the order it came."""
        return tuple(self.position.drawn[: self.position.drawn_count])

    @engine.cached
    def events(self) -> Events:
        """Of the round under way."""
        return events_of(self.past, self.ties)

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
        return sorted(set(range(len(CARDS))).difference(self.drawn))

    @property
    def eliminated(self) -> list[int]:
        return [seat for seat in range(self.game.players) if self.position.has_dropped_out(seat)]

    @property
    def final_round(self) -> bool:
        return bool(self.position.right)

    @property
    def asks(self) -> list[Ask]:
        """The questions that the table offers."""
        return [] if self.final_round else [ask for card in self.table for ask in ASKS_OF[card]]

    def knowledge(self) -> Knowledge:
        """All that follows from what this player has seen. It needs Numba."""
        with needing_numba():
            from break_the_code.deduction import knowledge_of

        return knowledge_of(self.game.players, self.player, self.hand, self.events)

    if TYPE_CHECKING:

        @property
        def actions(self) -> Sequence[Move]: ...

    def to_data(self) -> Data:
        names = ("player", "turn", "outcome", "options", "tiles", "cards", "eliminated", "final_round", "history")
        return {name: getattr(self, name) for name in names} | {"rematches": len(self.ties)}


ASKS_OF = [[ask for ask in ASKS if ask.card == card] for card in CARDS]


@cache
def every_hand(size: int) -> list[Hand]:
    return [hand for hand in combinations(range(TILES), size) if alike(hand) == hand]
