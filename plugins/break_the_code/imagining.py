"""The game as a general search imagines it. It needs NumPy.

Exact deduction for every imagined player would cost a thousand times a move. So each seat has a *doubt*, the logarithm
of the deals that it cannot tell apart. An answer lowers it by its surprise, and a seat with none left knows its target.
"""

from math import log2
from random import Random

import numpy as np

from break_the_code.deduction.listing import TARGET
from break_the_code.observation import Observation
from break_the_code.position import DECK, Table
from break_the_code.rules import GUESSING, PASSING, QUESTIONS, answers_to, set_of
from turnloom import engine
from turnloom.portable import Buffer, portable
from turnloom.rng import below

_DEALS = 512
_ANSWERS = 46
_BIT = 100
"""Doubt is in hundredths of a bit."""
_FRESH = 0.8
"""The share of an answer's surprise that the imagined answers before it have not given away."""
_WORTH_A_GUESS = 0.25


class Imagined(Table):
    pool: list[Buffer] = engine.hidden(TARGET + 1, _DEALS)
    """Deals that fit what the searcher knows, as bit sets, laid out as in `deduction.listing`."""
    surprise: list[Buffer] = engine.hidden(4, QUESTIONS * _ANSWERS)
    doubt: Buffer = engine.hidden(4)
    guess: int = engine.hidden()
    """The searcher's own first guess, if it has a fair chance; or 0. It may be `certain`."""
    certain: int = engine.hidden()

    play = Table.apply

    @portable(allocates=False)
    def redeal(self, seat: int) -> None:
        deal = self.random(_DEALS)
        for each in range(self.players):
            self.hold(each, self.pool[each][deal])
            self.targets[each] = self.pool[TARGET][deal]
        if self.players == 2:
            self.targets[1 - seat] = set_of(self.hand[seat])
        self.shuffle(self.deck[self.drawn_count :])

    @portable(allocates=False)
    def apply(self, move: int) -> None:
        asker, self.guess = self.mover, 0
        self.play(move)
        for speaker in range(self.players if move < QUESTIONS else 0):
            for hearer in range(self.players):
                if hearer != speaker and answers_to(self.players, asker, speaker):
                    self.doubt[hearer] -= self.surprise[speaker][move * _ANSWERS + self.said[speaker][move] - 1]
        if move >= GUESSING:
            self.doubt[asker] -= _BIT // 2

    @portable(allocates=False)
    def candidates(self, rng: Buffer, moves: Buffer) -> int:
        doubt, count = max(0, self.doubt[self.mover]), 0
        if self.guess:
            moves[0], count = GUESSING + self.guess, 1
            if self.certain:
                return 1
        elif doubt < _BIT // 2 or (self.right and not below(rng, 1 + int(2 ** min(20, doubt / _BIT)))):
            moves[0] = GUESSING + self.targets[self.mover]
            return 1
        if self.right:
            moves[count] = PASSING
            return 1
        for index in range(self.count_questions()):
            moves[count + index] = self.question_at(index)
        return count + self.count_questions()


def imagined(view: Observation, rng: Random) -> Imagined:
    known, players = view.knowledge(), view.game.players
    deals, count = known.draws(_DEALS, np.random.default_rng(rng.getrandbits(64)))
    position = Imagined.blank(players, hand_size=len(view.hand))
    position.copy_from(view.position)
    position.set("pool", known.tables.masks[deals].tolist())
    position.set("deck", (*view.drawn, *view.unseen_cards)[:DECK])
    # The searcher's own answers surprise the others about as much as the next seat's would surprise the searcher.
    speakers = [(seat + 1) % players if seat == view.player else seat for seat in range(players)]
    for seat, speaker in enumerate(speakers):
        said = known.tables.answers[:, deals[speaker]] + _ANSWERS * np.arange(QUESTIONS)[:, None]
        shares = np.bincount(said.ravel(), minlength=QUESTIONS * _ANSWERS).reshape(QUESTIONS, _ANSWERS) / _DEALS
        bits = -np.log2(shares.clip(1 / _DEALS))
        if speaker != seat:
            bits[:] = (bits * shares).sum(axis=1, keepdims=True)
        np.asarray(position.surprise[seat])[:] = (bits * _BIT * _FRESH).ravel()
    position.set("doubt", [int(_BIT * log2(count))] * 4)
    if known.listed is not None or view.final_round:
        hand, chance, _ = known.likeliest()
        position.guess = set_of(hand) if chance >= _WORTH_A_GUESS or view.final_round else 0
        position.certain = chance == 1 or view.final_round
    return position
