"""A game in progress. The rematch is here, as it needs the seed, which a position lacks."""

from typing import Any, Self

from attrs import frozen

from break_the_code.dealing import Layout, dealt
from break_the_code.events import Events, events_of
from break_the_code.observation import Observation
from break_the_code.position import TIE, TURN_LIMIT, Table
from turnloom import engine


@frozen(slots=False, repr=False)
class State(engine.State):
    layout: Layout
    """Of the round under way."""
    ties: tuple[int, ...]
    """How many moves had been made when each earlier round ended."""

    @property
    def events(self) -> Events:
        """Of the round under way, with every guess."""
        return events_of(self.past, self.ties)

    def observe(self, player: int | None) -> Observation:
        return Observation(*self.seen_by(player), self.ties)

    def apply(self, action: Any) -> Self:
        game, layout, ties, (position, entry) = self.game, self.layout, self.ties, self.advanced(action)
        if game.options.rematch and position.ending == TIE:
            if position.moves_left > 0:
                layout, ties = dealt(game.players, self.deal.seed, len(ties) + 1), (*ties, len(self.past) + 1)
                position = Table(layout.first_words(game, position.moves_left, position.sealed))
            else:
                position = Table(Table.changed(position.words.obj, ending=TURN_LIMIT))
        return self.followed_by(position, entry, layout, ties)
