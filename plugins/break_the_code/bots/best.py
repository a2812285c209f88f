"""The strongest bot. It plays each move out in many imagined deals.

Denying a good card, giving little away and timing a guess by the race all follow from that.
"""

from random import Random
from threading import local

import numpy as np

from break_the_code.bots.rollouts import GUESS, ROOM, evaluate_moves
from break_the_code.deduction import Knowledge, scratch
from break_the_code.deduction.listing import TARGET, WEIGHTED_LOGS, likeliest
from break_the_code.deduction.tables import Ids
from break_the_code.notation import Guess, Move, guess_of
from break_the_code.observation import Observation
from break_the_code.position import Table
from turnloom import UsageError, engine
from turnloom.portable import runner
from turnloom.rng import stream

_WORK = 5_500_000
"""Per move and unit of effort: about a deal looked at."""
_WORTH_OF_A_BIT = {2: 10.0, 3: 1.5, 4: -1.0}
"""In imagined wins, by players. At four, all hear every answer and the others move first, so it pays to ask
for little. Tuned in matches against `entropy`."""
_WORTH_A_GUESS = 0.1
_MAX_EFFORT = 1000


class _Lists(local):
    def __init__(self) -> None:
        self.begun, self.changed = np.zeros((2, 4, TARGET + 1, ROOM), np.uint16)


_lists = _Lists()


class Best:
    def __init__(self, rng: Random, effort: float = 1) -> None:
        if type(effort) not in (int, float) or not 0 <= effort <= _MAX_EFFORT:
            raise UsageError(f"effort must be a number from 0 to {_MAX_EFFORT}, not {effort!r}")
        self._stream, self._budget = stream(rng.getrandbits(64)), int(effort * _WORK)

    def act(self, observation: Observation) -> Move:
        known = observation.knowledge()
        hand, chance, _ = known.likeliest()
        deals = _believed(observation, known)
        if deals is not None:
            target, most, _ = runner(likeliest, True)(deals[TARGET], scratch.tally)
            hand, chance = known.tables.hands[target], most / deals.shape[1]
        if observation.final_round or chance == 1:
            return guess_of(hand)
        asks, worth = observation.asks, _WORTH_OF_A_BIT[known.players]
        moves: list[Move] = [*asks]
        codes, values = [ask.question for ask in asks], [worth * bits for bits in known.entropies(asks)]
        if deals is not None and deals.shape[1] <= ROOM:
            if chance >= _WORTH_A_GUESS:
                moves, codes, values = [*moves, guess_of(hand)], [*codes, GUESS], [*values, max(values)]
            # Entropy decides while few deals could be imagined, and the rollouts as they grow many.
            wins = self._roll_out(observation, known, deals, codes)
            values = [value + won for value, won in zip(values, wins, strict=True)]
        return moves[values.index(max(values))]

    def _roll_out(self, view: Observation, known: Knowledge, deals: Ids, moves: list[int]) -> list[float]:
        tables = known.tables
        totals = engine.runner(evaluate_moves, Table, True)(
            bytearray(Table.changed(view.words, deck=(*view.drawn, *view.unseen_cards))),
            (tables.masks, tables.ids, tables.looks, tables.answers, WEIGHTED_LOGS),
            (scratch.tally, scratch.met, scratch.spare, _lists.begun, _lists.changed),
            *known.allowed,
            deals,
            np.array(_rival_guesses(view, known), np.int64),
            np.array(moves),
            self._budget,
            self._stream,
        )
        return list(totals)


def _rival_guesses(view: Observation, known: Knowledge) -> list[int]:
    """Only at two players are they heard."""
    guesses = [move for seat, move, *_ in view.events if seat != view.player and isinstance(move, Guess)]
    return [known.tables.id_of(guess.hand) for guess in guesses if guess.hand]


def _believed(view: Observation, known: Knowledge) -> Ids | None:
    """The listed deals, less those in which the rival guessed at their own tiles, if any others are left."""
    deals, masks = known.listed, known.tables.masks
    for guess in _rival_guesses(view, known):
        assert deals is not None
        theirs, guessed = masks[deals[1 - view.player]], masks[guess]
        fives = np.bitwise_count(theirs >> 10 & 3) + np.bitwise_count(guessed >> 10 & 3)
        sensible = (theirs & guessed & ~np.uint32(3 << 10) == 0) & (fives <= 2)
        deals = np.ascontiguousarray(deals[:, sensible]) if sensible.any() else deals
    return deals
