"""Playing a game out from an imagined deal, with every seat playing as `entropy` does."""

import numpy as np

from break_the_code.bots.simple import ready_to_guess
from break_the_code.deduction.listing import TARGET, entropy, keep, likeliest, list_deals
from break_the_code.deduction.tables import Bytes, Counts, Floats, Ids, Masks
from break_the_code.rules import (
    CARD_OF,
    PLAYING,
    QUESTIONS,
    after_guess,
    after_move,
    answers_to,
    payoff,
)
from turnloom.portable import Buffer, portable
from turnloom.rng import below

GUESS = QUESTIONS
"""As a move: the likeliest target. Other moves are questions."""
ROOM = 6000
"""The most deals that an imagined player may have to consider."""


@portable
def evaluate_moves(
    tables: tuple[Masks, Ids, Ids, Bytes, Floats],
    scratch: tuple[Ids, Masks, Ids, Ids, Ids],
    allowed: Ids,
    sizes: Counts,
    mine: Ids,
    refuted: Counts,
    cards: Counts,
    showing: int,
    seat: int,
    out: int,
    moves_left: int,
    moves: Counts,
    budget: int,
    rng: Buffer,
) -> Floats:
    """The seat's total payoff after each move, over as many imagined worlds as the budget allows.

    `mine` are its deals; `cards` the table's and then the deck's; `refuted` an opponent's wrong guesses.
    """
    masks, ids, looks, _, _ = tables
    _, _, spare, begun, _ = scratch
    players, count = len(sizes), mine.shape[1]
    totals, counts, working = np.zeros(len(moves)), np.zeros(players, np.int64), np.zeros(players, np.int64)
    deck, order = np.empty(len(cards), np.int64), np.empty(count, np.int64)
    for deal in range(count):
        order[deal] = deal
    counts[seat] = keep(mine, count, seat, looks, -1, False, begun[seat])
    worlds = work = 0
    while work < budget or (worlds > count and worlds % count):
        # Each deal comes up once before any comes up again, which takes the luck out of a guess's value.
        place = worlds % count
        other = place + below(rng, count - place)
        order[place], order[other] = order[other], order[place]
        world = mine[:, order[place]]
        for place in range(showing, len(cards)):
            other = place + below(rng, len(cards) - place)
            cards[place], cards[other] = cards[other], cards[place]
        for other in range(players):
            if other != seat and not out >> other & 1:
                found = list_deals(masks, ids, looks, allowed, sizes, other, int(world[other]), begun[other], spare)
                if found < 0:
                    return totals
                for target in refuted:
                    found = keep(begun[other], found, TARGET, looks, target, False, begun[other])
                counts[other] = found
                work += sizes.sum() // 4 + 4 * found
        for index in range(len(moves)):
            for place in range(len(cards)):
                deck[place] = cards[place]
            for other in range(players):
                working[other] = -counts[other]
            right, spent = _play_out(
                tables, scratch, working, world, deck, showing, seat, out, moves_left, moves[index]
            )
            totals[index] += payoff(players, right, seat)
            work += spent
        worlds += 1
    return totals


@portable(allocates=False)
def _play_out(
    tables: tuple[Masks, Ids, Ids, Bytes, Floats],
    scratch: tuple[Ids, Masks, Ids, Ids, Ids],
    counts: Counts,
    world: Ids,
    cards: Counts,
    showing: int,
    seat: int,
    out: int,
    moves_left: int,
    move: int,
) -> tuple[int, int]:
    """Who is right in the end, and the work done. A count below 0 is of deals that are still in `begun`."""
    _, _, looks, answers, logs = tables
    tally, met, _, begun, changed = scratch
    players, drawn = len(counts), showing
    end = right = work = 0
    while end == PLAYING:
        deals, count = begun[seat] if counts[seat] < 0 else changed[seat], abs(counts[seat])
        target, _, candidates = likeliest(deals[TARGET, :count], tally)
        work += 150 + 2 * count
        if move < 0 and (right or ready_to_guess(players, candidates)):
            move = GUESS
        elif move < 0:
            most = -1.0
            for card in cards[:showing]:
                for question in range(card, min(card + 5, QUESTIONS)):
                    if CARD_OF[question] == card:
                        bits = entropy(deals, count, players, seat, answers[question], logs, tally, met)
                        work += 60 + count
                        if bits > most:
                            most, move = bits, question
        if move == GUESS:
            correct = target == (world[TARGET] if players > 2 else looks[world[1 - seat]])
            out, right = after_guess(players, seat, correct, out, right)
            counts[seat] = keep(deals, count, TARGET, looks, target, False, changed[seat])
        else:
            for speaker in range(players):
                for hearer in range(players):
                    if hearer != speaker and not out >> hearer & 1 and answers_to(players, seat, speaker):
                        deals, count = (
                            begun[hearer] if counts[hearer] < 0 else changed[hearer],
                            abs(counts[hearer]),
                        )
                        said = int(answers[move, world[speaker]])
                        counts[hearer] = keep(deals, count, speaker, answers[move], said, True, changed[hearer])
                        work += 2 * count
            place = 0
            while cards[place] != CARD_OF[move]:
                place += 1
            if drawn < len(cards):
                cards[place], drawn = cards[drawn], drawn + 1
            else:
                showing -= 1
                for later in range(place, showing):
                    cards[later] = cards[later + 1]
        moves_left -= 1
        end, seat = after_move(players, seat, out, right, showing, moves_left)
        move = -1
    return right, work
