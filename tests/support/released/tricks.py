"""A game with hidden hands. Two players lead in turn, and the higher card takes the trick.

Change it into yours a step at a time, and run `sim check tricks` after each.
"""

from attrs import frozen

import turnloom
from turnloom import engine


@frozen
class Options:
    """Public: bots see these."""

    cards: int = turnloom.option(5, "in each hand", within=range(1, 11))


class Table(engine.Position):
    """The rules. They are compiled for long runs, so they keep to whole numbers, these fields, and loops."""

    cards: int = engine.public()  # it begins as the option of its name
    hand: list[list[int]] = engine.private("cards")  # by seat; 0 stands for no card
    held: list[int] = engine.public("players")  # how many
    played: int = engine.public()  # a bit set
    led: int = engine.public()  # the card to beat, or 0
    tricks: list[int] = engine.public("players")

    def deal(self) -> None:
        self.held[0] = self.held[1] = self.cards
        self.redeal(-1)

    def redeal(self, seat: int) -> None:
        """Fill in the cards that this seat cannot see, which are 0. That is all that a search needs."""
        for other in range(self.players):
            for place in range(self.held[other]):
                while not self.hand[other][place]:
                    card = 1 + self.random(3 * self.cards)  # a third of the deck stays unseen
                    if not (self.played >> card & 1 or card in self.hand[0] or card in self.hand[1]):
                        self.hand[other][place] = card

    def is_legal(self, card: int) -> bool:
        return card > 0 and card in self.hand[self.mover]

    def apply(self, card: int) -> None:
        seat, hand = self.mover, self.hand[self.mover]
        self.held[seat] -= 1
        for place in range(self.held[seat]):
            if hand[place] == card:
                hand[place] = hand[self.held[seat]]
        hand[self.held[seat]] = 0
        self.played |= 1 << card
        if not self.led:
            self.led, self.mover = card, 1 - seat
            return
        self.tricks[seat if card > self.led else 1 - seat] += 1
        self.led = 0  # and the same seat leads next
        if not self.held[seat]:
            self.finish()

    def score(self, seat: int) -> int:
        return self.tricks[seat]


class Tricks(engine.Game):
    name = "tricks"
    title = "The higher card takes the trick"
    rules = 1  # raise it whenever an old record could replay differently
    players = 2
    options_type = Options
    position_type = Table

    @property
    def moves(self) -> list[str]:
        """The notation of each move, by its number."""
        return [f"play {card}" for card in range(3 * self.options.cards + 1)]


@turnloom.hookimpl
def turnloom_games() -> list[type]:
    return [Tricks]
