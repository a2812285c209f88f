"""Hearts: hidden hands, cards that are passed in secret, and what a player shows by not following suit."""

from enum import IntEnum

import turnloom
from turnloom import engine
from turnloom.engine.cards import Card, Suit

Phase = IntEnum("Phase", "PASSING PLAYING", start=0)
Direction = IntEnum("Direction", "NOWHERE LEFT ACROSS RIGHT", start=0)
HARMLESS = [card for card in Card if card.suit != Suit.HEARTS and card != Card.QS]
NOT_HEARTS = [card for card in Card if card.suit != Suit.HEARTS]


class Table(engine.Position):
    """Pass three cards, and then play 13 tricks. Each heart that you take costs 1 point, and the queen of spades 13.
    If you take all 26, the others each lose 26 instead. Your score is 26 less what you lose."""

    score_range = 0, 26
    phase = engine.public(Phase)
    direction = engine.public(Direction)
    hand = engine.pile(Card, 13, seen_by=engine.OWNER)
    passed = engine.pile(Card, 3, seen_by=engine.OWNER)
    trick = engine.pile(Card, 4)
    played = engine.pile(Card)
    deck = engine.pile(Card, seen_by=engine.NOBODY)
    points = engine.public("players")
    hearts_are_broken = engine.public(bool)
    trick_taken = engine.event("{seat} takes the trick, with {points} points")

    def deal(self):
        for card in Card:
            self.deck.add(card)
        self.deck.shuffle()
        for hand in self.hand:
            hand.draw(self.deck, 13)
            hand.sort()
        self.direction = self.random(4)
        if self.direction == Direction.NOWHERE:
            self.begin_play()

    @engine.move(card="hand", phase=Phase.PASSING, secret=True)
    def pass_(self, card: Card):
        self.hand[self.mover].give(card, self.passed[self.mover])
        self.mover += len(self.passed[self.mover]) == 3
        if self.mover == 4:
            for seat, passed in enumerate(self.passed):
                passed.give_all(self.hand[(seat + self.direction) % 4])
            self.begin_play()

    def begin_play(self):
        self.phase, self.mover = Phase.PLAYING, next(seat for seat in range(4) if Card["2C"] in self.hand[seat])
        self.hand[self.mover].shown_to_hold(Card["2C"])

    @engine.move(card="hand", phase=Phase.PLAYING)
    def play(self, card: Card):
        hand = self.hand[self.mover]
        if self.trick and card.suit != self.trick[0].suit:
            hand.shown_to_lack(self.trick[0].suit)
        if self.is_early(card):
            hand.shown_to_lack(HARMLESS if self.trick else NOT_HEARTS)
        hand.give(card, self.trick)
        self.hearts_are_broken |= points_of(card) > 0
        self.mover = (self.mover + 1) % 4
        if len(self.trick) == 4:
            self.take_trick()

    @engine.rule(play)
    def must_follow_suit(self, card):
        """You must follow suit if you can, and the two of clubs leads the first trick."""
        if not self.trick:
            return len(self.played) > 0 or card == Card["2C"]
        return card.suit == self.trick[0].suit or self.trick[0].suit not in self.hand[self.mover]

    @engine.rule(play)
    def too_early(self, card):
        """While you have a choice, play no points to the first trick, and lead no heart until points are played."""
        return not self.is_early(card) or not self.hand[self.mover].count(HARMLESS if self.trick else NOT_HEARTS)

    def is_early(self, card):
        if self.trick:
            return not self.played and points_of(card) > 0
        return not self.hearts_are_broken and card.suit == Suit.HEARTS

    def take_trick(self):
        best = max(card for card in self.trick if card.suit == self.trick[0].suit)
        self.mover, points = (self.mover + self.trick.index(best)) % 4, sum(points_of(card) for card in self.trick)
        self.points[self.mover] += points
        self.trick_taken(self.mover, points)
        self.trick.give_all(self.played)
        if not self.hand[self.mover]:
            self.finish()

    def score(self, seat):
        return self.points[seat] if 26 in self.points else 26 - self.points[seat]


def points_of(card):
    return 13 if card == Card.QS else int(card.suit == Suit.HEARTS)


class Hearts(engine.Game):
    name = "hearts"
    title = "Hearts: one deal, in which you avoid hearts and the queen of spades"
    players = 4
    position_type = Table


@turnloom.hookimpl
def turnloom_games():
    return [Hearts]
