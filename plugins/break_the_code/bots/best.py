"""The strongest bot. It plays each move out in many imagined deals.

Denying a good card, giving little away and timing a guess by the race all follow from that.
"""

from random import Random
from threading import local
from typing import Any

import numpy as np

from break_the_code.bots.reading import count_surprises
from break_the_code.bots.rollouts import GUESS, ROOM, Scratch, Tables, evaluate_moves
from break_the_code.dealing import Layout
from break_the_code.deduction import Knowledge, scratch
from break_the_code.deduction.listing import TARGET, WEIGHTED_LOGS, likeliest
from break_the_code.deduction.tables import Ids
from break_the_code.notation import Guess, Move, guess_of
from break_the_code.observation import Observation
from break_the_code.position import Table
from turnloom import UsageError, engine
from turnloom.endings import MAX_MOVES
from turnloom.portable import runner
from turnloom.rng import stream

_WORK = 5_500_000
"""Per move and unit of effort: about a deal looked at."""
_WORTH_OF_A_BIT = {2: 10.0, 3: 1.5, 4: -1.0}
"""In imagined wins, by players. At four, all hear every answer and the others move first, so it pays to ask
for little. Tuned in matches against `entropy`."""
_WORTH_A_GUESS = 0.1
_MOST_READ = 200
"""Deals. With more, reading the rival would take long and tell little."""
_IN_CHARACTER = 12
"""How many times as likely a hand is if all of the rival's moves were the most informative ones for it."""
_MAX_EFFORT = 1000


class _Lists(local):
    def __init__(self) -> None:
        self.begun, self.changed = np.zeros((2, 4, TARGET + 1, ROOM), np.uint16)


_lists = _Lists()


class Best:
    def __init__(self, rng: Random, effort: float = 1, reading: bool = True) -> None:
        if type(effort) not in (int, float) or not 0 <= effort <= _MAX_EFFORT:
            raise UsageError(f"effort must be a number from 0 to {_MAX_EFFORT}, not {effort!r}")
        if type(reading) is not bool:
            raise UsageError(f"reading must be true or false, not {reading!r}")
        self._reading = reading
        self._stream, self._budget = stream(rng.getrandbits(64)), int(effort * _WORK)

    def act(self, observation: Observation) -> Move:
        known = observation.knowledge()
        hand, chance, _ = known.likeliest()
        deals = _believed(observation, known, self._reading)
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
        totals = engine.runner(evaluate_moves, Table, True)(
            bytearray(Table.changed(view.words, deck=(*view.drawn, *view.unseen_cards))),
            *_workspace(known),
            *known.allowed,
            deals,
            np.array(_rival_guesses(view, known), np.int64),
            np.array(moves),
            self._budget,
            self._stream,
        )
        return list(totals)


def _workspace(known: Knowledge) -> tuple[Tables, Scratch]:
    _, masks, ids, looks, answers = known.tables
    lists = scratch.tally, scratch.met, scratch.spare, _lists.begun, _lists.changed
    return (masks, ids, looks, answers, WEIGHTED_LOGS), lists


def _rival_guesses(view: Observation, known: Knowledge) -> list[int]:
    """Only at two players are they heard."""
    guesses = [move for seat, move, *_ in view.events if seat != view.player and isinstance(move, Guess)]
    return [known.tables.id_of(guess.hand) for guess in guesses if guess.hand]


def _believed(view: Observation, known: Knowledge, reading: bool) -> Ids | None:
    """The listed deals, with a lone rival's play taken into account: the likelier ones are repeated.

    Those in which the rival guessed at their own tiles are left out, if any others are left.
    """
    deals, masks = known.listed, known.tables.masks
    for guess in _rival_guesses(view, known):
        assert deals is not None
        theirs, guessed = masks[deals[1 - view.player]], masks[guess]
        fives = np.bitwise_count(theirs >> 10 & 3) + np.bitwise_count(guessed >> 10 & 3)
        sensible = (theirs & guessed & ~np.uint32(3 << 10) == 0) & (fives <= 2)
        deals = np.ascontiguousarray(deals[:, sensible]) if sensible.any() else deals
    if deals is None or not reading or known.players > 2 or deals.shape[1] > _MOST_READ:
        return deals
    surprises = _surprises(view, known, deals[1 - view.player])
    return deals.repeat(np.where(surprises == 0, _IN_CHARACTER, 1), axis=1)


def _surprises(view: Observation, known: Knowledge, hands: Ids) -> Any:
    first = Layout((view.hand, view.hand), (), (*view.drawn, *view.unseen_cards)).first_words(view.game, MAX_MOVES)
    every = np.arange(len(known.tables.hands), dtype=np.uint16)
    return engine.runner(count_surprises, Table, True)(
        first,
        *_workspace(known),
        np.array([every, every]),
        np.array([len(every)] * 2),
        1 - view.player,
        hands,
        np.array([event.move.number for event in view.events], np.int64),
    )
