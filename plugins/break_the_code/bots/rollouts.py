"""Playing a game out from an imagined deal, with every seat playing as `entropy` does."""

import numpy as np

from break_the_code.bots.simple import ready_to_guess
from break_the_code.deduction.listing import TARGET, entropy, keep, likeliest, list_deals
from break_the_code.deduction.tables import Bytes, Counts, Floats, Ids, Masks
from break_the_code.position import Table
from break_the_code.rules import GUESSING, QUESTIONS, answers_to
from turnloom.engine import END
from turnloom.portable import Buffer, copied, overwrite, portable
from turnloom.rng import below

GUESS = QUESTIONS
"""As a move: the likeliest target. Other moves are questions."""
ROOM = 6000
"""The most deals that an imagined player may have to consider."""

Tables = tuple[Masks, Ids, Ids, Bytes, Floats]
Scratch = tuple[Ids, Masks, Ids, Ids, Ids]
"""It ends with each seat's deals, as `begun` and as `changed`. A count below 0 is of deals still in `begun`."""


@portable
def evaluate_moves(
    position: Table,
    tables: Tables,
    scratch: Scratch,
    allowed: Ids,
    sizes: Counts,
    mine: Ids,
    refuted: Counts,
    moves: Counts,
    budget: int,
    rng: Buffer,
) -> Floats:
    """The seat's total payoff after each move, over as many imagined worlds as the budget allows.

    `position` has the unseen cards in its deck; `mine` are the seat's deals; `refuted` an opponent's wrong guesses.
    """
    masks, ids, looks, _, _ = tables
    _, _, spare, begun, _ = scratch
    players, count, seat, out = position.players, mine.shape[1], position.mover, position.out
    totals, counts, working = np.zeros(len(moves)), np.zeros(players, np.int64), np.zeros(players, np.int64)
    start, order = copied(position.words), np.empty(count, np.int64)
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
        _deal(position, masks, looks, world, rng)
        overwrite(start, position.words)
        for other in range(players):
            if other != seat and not out >> other & 1:
                found = list_deals(masks, ids, looks, allowed, sizes, other, int(world[other]), begun[other], spare)
                if found < 0:
                    return totals
                for target in refuted:
                    found = keep(begun[other], found, TARGET, looks, int(target), False, begun[other])
                counts[other] = found
                work += int(sizes.sum()) // 4 + 4 * found
        for index in range(len(moves)):
            for other in range(players):
                working[other] = -counts[other]
            work += _play_out(position, tables, scratch, working, moves[index])
            totals[index] += position.payoff(seat)
            position.load(start)
        worlds += 1
    return totals


@portable(allocates=False)
def _deal(position: Table, masks: Masks, looks: Ids, world: Ids, rng: Buffer) -> None:
    deck, players = position.deck, position.players
    for seat in range(players):
        position.hold(seat, masks[world[seat]])
        position.targets[seat] = masks[world[TARGET] if players > 2 else looks[world[1 - seat]]]
    for place in range(position.drawn_count, len(deck)):
        other = place + below(rng, len(deck) - place)
        deck[place], deck[other] = deck[other], deck[place]


@portable(allocates=False)
def _play_out(position: Table, tables: Tables, scratch: Scratch, counts: Counts, move: int) -> int:
    """Returns the work done."""
    work = 0
    while position.mover != END:
        chosen, spent = entropy_move(position, tables, scratch, counts, move)
        work, move = work + spent + play_and_hear(position, tables, scratch, counts, chosen), -1
    return work


@portable(allocates=False)
def entropy_move(position: Table, tables: Tables, scratch: Scratch, counts: Counts, move: int) -> tuple[int, int]:
    """The move given, or with -1 that of `entropy`, as the rules number it; and the work done."""
    masks, _, _, answers, logs = tables
    tally, met, _, begun, changed = scratch
    players, seat = position.players, position.mover
    deals, count = begun[seat] if counts[seat] < 0 else changed[seat], abs(counts[seat])
    target, _, candidates = likeliest(deals[TARGET, :count], tally)
    work, most = 150 + 2 * count, -1.0
    if move == GUESS or (move < 0 and (position.right or ready_to_guess(players, candidates))):
        return GUESSING + int(masks[target]), work
    for index in range(position.count_questions() if move < 0 else 0):
        question = position.question_at(index)
        bits = entropy(deals, count, players, seat, answers[question], logs, tally, met)
        work += 60 + count
        if bits > most:
            most, move = bits, question
    return move, work


@portable(allocates=False)
def play_and_hear(position: Table, tables: Tables, scratch: Scratch, counts: Counts, move: int) -> int:
    """Make the move, and thin each seat's deals by what it hears. Returns the work done."""
    _, ids, looks, answers, _ = tables
    _, _, _, begun, changed = scratch
    players, seat, work = position.players, position.mover, 0
    position.apply(move)
    for hearer in range(players):
        for speaker in range(0 if position.out >> hearer & 1 else players):
            deals, count = begun[hearer] if counts[hearer] < 0 else changed[hearer], abs(counts[hearer])
            if move >= GUESSING and hearer == speaker == seat:
                counts[seat] = keep(deals, count, TARGET, looks, int(ids[move - GUESSING]), False, changed[seat])
            elif move < QUESTIONS and hearer != speaker and answers_to(players, seat, speaker):
                said = position.said[speaker][move] - 1
                counts[hearer] = keep(deals, count, speaker, answers[move], said, True, changed[hearer])
                work += 2 * count
    return work
