"""Leduc poker: hidden cards, players who drop out, and scores in chips."""

from attrs import frozen

import turnloom
from turnloom import engine

RANKS = range(1, 8)
ALL_FOLDED, SHOWDOWN = range(2)
MOST_RAISES = 2  # in a round
MOST_STAKED = 13  # the ante, two raises of 2, and two of 4


@frozen
class Options:
    players: int = turnloom.option(2, "how many", within=range(2, 7))


class Table(engine.Position):
    """The deck has two cards of each rank, and one rank more than there are players. Each antes 1 and gets a card.
    A round of betting follows, then a shared card, then a second round. A pair wins, or else the highest rank."""

    deck = engine.pile(RANKS, 14, seen_by=engine.NOBODY)
    hand = engine.pile(RANKS, 1, seen_by=engine.OWNER)
    shared = engine.pile(RANKS, 1)
    staked = engine.public("players")
    folded = engine.public(bool, "players")
    stake = engine.public()  # what it takes to stay in
    raises = engine.public()
    to_speak = engine.public()  # how many must still move in this round
    turned_up = engine.event("the shared card is {rank}")

    def deal(self):
        for rank in range(1, self.players + 2):
            self.deck.add(rank, 2)
        self.deck.shuffle()
        for seat in range(self.players):
            self.hand[seat].draw(self.deck)
            self.staked[seat] = 1
        self.stake, self.to_speak = 1, self.players

    @engine.move
    def fold(self):
        self.folded[self.mover] = True
        self.end_turn()

    def can_fold(self):
        return self.staked[self.mover] < self.stake

    @engine.move
    def call(self):
        self.staked[self.mover] = self.stake
        self.end_turn()

    @engine.move
    def raise_(self):
        self.stake += 4 if self.shared else 2
        self.raises, self.to_speak = self.raises + 1, self.still_in()
        self.call()

    def can_raise(self):
        return self.raises < MOST_RAISES

    def end_turn(self):
        self.to_speak -= 1
        if self.still_in() == 1:
            self.finish(ALL_FOLDED)
        elif self.to_speak:
            self.pass_turn(self.mover + 1)
        elif not self.shared:
            self.shared.draw(self.deck)
            self.turned_up(self.shared[0])
            self.raises, self.to_speak = 0, self.still_in()
            self.pass_turn(0)
        else:
            for seat in range(self.players):
                if not self.folded[seat]:
                    self.hand[seat].reveal()
            self.finish(SHOWDOWN)

    def pass_turn(self, seat):
        """Give the turn to the first from this seat on who is still in."""
        while self.folded[seat % self.players]:
            seat += 1
        self.mover = seat % self.players

    def still_in(self):
        return self.players - sum(self.folded)

    def has_dropped_out(self, seat):
        return self.folded[seat]

    @property
    def score_range(self):
        return -MOST_STAKED, MOST_STAKED * (self.players - 1)

    def score(self, seat):
        """Return the chips won or lost. The best hands share the pot."""
        best = max(self.strength(other) for other in range(self.players))
        sharing = sum(self.strength(other) == best for other in range(self.players))
        return (sum(self.staked) / sharing if self.strength(seat) == best else 0) - self.staked[seat]

    def strength(self, seat):
        rank = self.hand[seat][0]
        return 0 if self.folded[seat] else 100 if rank in self.shared else rank


class Leduc(engine.Game):
    name = "leduc"
    title = "Leduc poker: one card each, one shared, and two rounds of betting"
    rules = 2
    options_type = Options
    position_type = Table
    endings = ("all-folded", "showdown")


@turnloom.hookimpl
def turnloom_games():
    return [Leduc]
