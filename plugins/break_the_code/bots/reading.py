"""Reading a lone rival's hand from their moves: what is best for them to ask or guess depends on what they hold."""

import numpy as np

from break_the_code.bots.rollouts import Scratch, Tables, entropy_move, play_and_hear
from break_the_code.deduction.listing import list_deals
from break_the_code.deduction.tables import Counts, Ids
from break_the_code.position import Table
from turnloom.portable import copied, portable

_TELLING = 700
"""With more deals than this in view, a player would ask much the same whatever they held."""


@portable
def count_surprises(
    position: Table,
    tables: Tables,
    scratch: Scratch,
    allowed: Ids,
    sizes: Counts,
    rival: int,
    hands: Ids,
    moves: Counts,
) -> Counts:
    """For each hand that the rival may hold, how many of their moves `entropy` would not have made with it.

    `position` is the round's first, and `moves` are all that have been made since. `allowed` has every hand.
    """
    masks, ids, looks, _, _ = tables
    _, _, spare, begun, _ = scratch
    start, surprises, counts = copied(position.words), np.zeros(len(hands), np.int64), np.zeros(2, np.int64)
    for index in range(len(hands)):
        position.load(start)
        position.hold(rival, masks[hands[index]])
        position.targets[1 - rival] = masks[looks[hands[index]]]
        counts[rival] = -list_deals(masks, ids, looks, allowed, sizes, rival, int(hands[index]), begun[rival], spare)
        for move in moves:
            if position.mover == rival and abs(counts[rival]) <= _TELLING:
                surprises[index] += entropy_move(position, tables, scratch, counts, -1)[0] != move
            play_and_hear(position, tables, scratch, counts, move)
    return surprises
