"""Hanabi: a co-operative game, in which you see every hand but your own."""

from enum import IntEnum

from attrs import frozen

import turnloom
from turnloom import engine

LAST_ROUND, THREE_MISFIRES, PERFECT = range(3)
Colour, Rank = IntEnum("Colour", "R Y G W B", start=0), IntEnum("Rank", "1 2 3 4 5")
COPIES = (0, 3, 2, 2, 2, 1)  # by rank


class Card(engine.Cards, colour=Colour, rank=Rank): ...


@frozen
class Options:
    players: int = turnloom.option(2, "how many", within=range(2, 6))


class Table(engine.Position):
    """Build five fireworks together, each of one colour from 1 up to 5. A hint costs a token, and tells a partner which
    of their cards have one colour or rank. A discard earns a token back. Three misfires lose everything."""

    teams, score_range = 1, (0, 25)
    hand = engine.pile(Card, 5, seen_by=engine.OTHERS)
    deck = engine.pile(Card, 50, seen_by=engine.NOBODY)
    discards = engine.pile(Card, 50)
    fireworks = engine.pile(Card, 5, per=Colour)
    tokens = engine.public()
    misfires = engine.public()
    last_turns = engine.public()  # how many have been taken since the deck ran out
    shown = engine.event("it is {card}")
    pointed = engine.event("that is card {slot}")

    def deal(self):
        for card in Card:
            self.deck.add(card, COPIES[card.rank])
        self.deck.shuffle()
        for hand in self.hand:
            hand.draw(self.deck, 5 if self.players < 4 else 4)
        self.tokens = 8

    @engine.move(slot=engine.between(1, 5))
    def discard(self, slot):
        self.tokens += 1
        self.lay_down(slot, self.discards)

    @engine.move(slot=engine.between(1, 5))
    def play(self, slot):
        card = self.hand[self.mover][slot - 1]
        fits = card.rank == len(self.fireworks[card.colour]) + 1
        self.misfires += not fits
        self.tokens = min(8, self.tokens + (fits and card.rank == 5))
        self.lay_down(slot, self.fireworks[card.colour] if fits else self.discards)

    @engine.move("hint {seat} {colour}")
    def hint_colour(self, seat: engine.Seat, colour: Colour):
        self.hint(seat, colour)

    @engine.move("hint {seat} {rank}")
    def hint_rank(self, seat: engine.Seat, rank: Rank):
        self.hint(seat, rank)

    def can_discard(self):
        return self.tokens < 8

    def can_hint_colour(self, seat, colour):
        return self.tokens > 0 and seat != self.mover and colour in self.hand[seat]

    def can_hint_rank(self, seat, rank):
        return self.tokens > 0 and seat != self.mover and rank in self.hand[seat]

    @engine.rule(discard, play)
    def no_such_card(self, slot):
        return slot <= len(self.hand[self.mover])

    def hint(self, seat, trait):
        self.tokens -= 1
        self.hand[seat].show_whether(trait)
        for index in range(len(self.hand[seat])):
            if self.hand[seat].matches(index, trait):
                self.pointed(index + 1)
        self.end_turn(0)

    def lay_down(self, slot, pile):
        self.hand[self.mover].give_at(slot - 1, pile)
        self.shown(pile[-1])
        self.end_turn(1)

    def end_turn(self, draws):
        self.last_turns += not self.deck
        self.hand[self.mover].draw(self.deck, min(draws, len(self.deck)))
        self.mover = (self.mover + 1) % self.players
        if self.misfires == 3 or self.score(0) == 25 or self.last_turns == self.players:
            self.finish(THREE_MISFIRES if self.misfires == 3 else PERFECT if self.score(0) == 25 else LAST_ROUND)

    def score(self, seat):
        return sum(len(firework) for firework in self.fireworks) if self.misfires < 3 else 0


class Hanabi(engine.Game):
    name = "hanabi"
    title = "Hanabi: build fireworks together, without seeing your own cards"
    options_type = Options
    position_type = Table
    endings = ("last-round", "three-misfires", "perfect")


@turnloom.hookimpl
def turnloom_games():
    return [Hanabi]
