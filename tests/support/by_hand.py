"""A game that is written without the engine. Two players lead in turn, and the higher card takes the trick."""

import re
from random import Random

from attrs import evolve, frozen

import turnloom
from turnloom import IllegalAction, NotationError, Outcome, SetupError, Step, Turn
from turnloom.rng import draw

Hands = tuple[tuple[int, ...], ...]


@frozen
class Options:
    """Public: bots see these."""

    cards: int = turnloom.option(5, "in each hand", within=range(1, 11))

    @property
    def deck(self) -> range:
        return range(1, 3 * self.cards + 1)  # a third of it stays unseen


@frozen
class Play:
    """An action. Its `str` is its notation."""

    card: int

    def __str__(self) -> str:
        return f"play {self.card}"


@frozen
class Setup:
    hands: Hands


@frozen
class Deal:
    """Secret: no observation may hold it."""

    seed: int
    pinned: bool
    hands: Hands

    @property
    def setup(self) -> dict:
        return {"hands": [list(hand) for hand in self.hands]}

    @property
    def digest(self) -> str:
        return turnloom.checksum(self.setup)


@frozen
class Observation:
    """Built from what this player can see."""

    game: Tricks
    player: int
    hand: tuple[int, ...]
    history: tuple[Step, ...]
    turn: Turn | None
    outcome: Outcome | None

    @property
    def actions(self) -> list[Play]:
        return [Play(card) for card in self.hand] if self.turn and self.turn.player == self.player else []

    def sample(self, rng: Random) -> State:
        """A state that this player could not tell from the true one."""
        played = [[step.move.card for step in self.history if step.player == seat] for seat in (0, 1)]
        unseen = [card for card in self.game.options.deck if card not in (*self.hand, *played[0], *played[1])]
        theirs = rng.sample(unseen, self.game.options.cards - len(played[1 - self.player]))
        hands = [[*played[seat], *(self.hand if seat == self.player else theirs)] for seat in (0, 1)]
        return State(self.game, Deal(0, True, tuple(tuple(sorted(hand)) for hand in hands)), self.history)

    def to_data(self) -> dict:
        """What a bot in another language is sent."""
        return {"player": self.player, "hand": self.hand, "history": self.history}


@frozen
class State:
    game: Tricks
    deal: Deal
    history: tuple[Step, ...] = ()

    @property
    def turn(self) -> Turn | None:
        number = len(self.history)
        return Turn((number + number // 2) % 2, number) if number < 2 * self.game.options.cards else None

    @property
    def outcome(self) -> Outcome | None:
        if self.turn:
            return None
        tricks = tuple(sum(step.result.get("taker") == seat for step in self.history) for seat in (0, 1))
        winners = tuple(seat for seat in (0, 1) if tricks[seat] == max(tricks))
        return Outcome(winners, tricks, tuple((seat in winners) / len(winners) for seat in (0, 1)), "played-out")

    def observe(self, player: int) -> Observation:
        played = {step.move.card for step in self.history}
        hand = tuple(card for card in self.deal.hands[player] if card not in played)
        return Observation(self.game, player, hand, self.history, self.turn, self.outcome)

    def apply(self, action: Play) -> State:
        if not self.turn:
            raise IllegalAction("game-over", action)
        player, result = self.turn.player, {}
        if action not in self.observe(player).actions:
            raise IllegalAction("not-in-hand", action)
        if self.turn.number % 2:
            result = {"taker": player if action.card > self.history[-1].move.card else 1 - player}
        return evolve(self, history=(*self.history, Step(player, action, result)))


@frozen
class Tricks:
    name = "tricks"
    title = "The higher card takes the trick"
    rules = 1  # raise it whenever an old record could replay differently
    options_type = Options
    players = 2

    options: Options

    def start(self, seed: int | None = None, setup: dict | None = None) -> State:
        seed, size, deck = turnloom.choose_seed(seed), self.options.cards, self.options.deck
        if setup is None:
            cards = [deck[place] for place in draw(2 * size, len(deck), self.name, seed)]
            hands = (cards[:size], cards[size:])
        else:
            try:
                hands = turnloom.from_data(setup, Setup).hands
            except turnloom.UsageError as error:
                raise SetupError(str(error)) from None
            if [len(hand) for hand in hands] != [size, size] or len(set(deck) & {*hands[0], *hands[1]}) != 2 * size:
                raise SetupError(f"there must be two hands of {size} different cards, from 1 to {deck[-1]}")
        return State(self, Deal(seed, setup is not None, tuple(tuple(sorted(hand)) for hand in hands)))

    def parse(self, text: str) -> Play:
        found = re.fullmatch(r"\s*play\s+([0-9]{1,3})\s*", text.lower())
        if not found:
            raise NotationError(f"{text!r} is not a move: write play N")
        return Play(int(found[1]))


@turnloom.hookimpl
def turnloom_games() -> list[type]:
    return [Tricks]
