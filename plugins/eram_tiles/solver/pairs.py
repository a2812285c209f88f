"""Solving with pairs only, by searching over who is whose partner (after de Bondt, arXiv 1203.6559).

Once partners are fixed, the order of the matches is irrelevant, as lifting a tile never blocks another.
Before each choice, the search tries every face's possible pairings side by side, and strikes out those with
which even a hopeful player is stuck. It then branches on the face that has caused the most trouble.
"""

from eram_tiles.rules import FACES, FREE, FREE_COUNT, LEFT, is_free, lift
from eram_tiles.solver.lanes import ALL, LANES, SLOTS, WIDTH, list_blockers, sweep
from eram_tiles.solver.verdicts import LOSS, UNKNOWN, WIN
from turnloom.portable import Buffer, Ints, copied, portable, zeros


@portable
def search_pairings(links: Ints, position: Ints, faces: Ints, budget: int, order: Buffer) -> tuple[int, int]:
    """The verdict and the nodes spent. After a win, `order` holds the tiles, partners side by side."""
    slot_of, tile_at, sizes, ranking = zeros(len(faces)), zeros(SLOTS), zeros(FACES + 1), zeros(FACES)
    _seat(links, copied(position), faces, slot_of, tile_at, sizes, ranking)
    blockers = list_blockers(links, position, slot_of)
    # Per slot, a bit for each column that may hold its partner; and a copy from before each choice.
    mates, saved, choices = zeros(SLOTS), zeros(len(order) // 2 * SLOTS), zeros(len(order))
    for slot in range(SLOTS):
        if slot % WIDTH < sizes[slot // WIDTH]:
            mates[slot] = (1 << sizes[slot // WIDTH]) - 1 & ~(1 << slot % WIDTH)
    pairs, gone, scratch = zeros(WIDTH * SLOTS), zeros(SLOTS), zeros(WIDTH + FACES + 1)
    probes, trouble = zeros(WIDTH * SLOTS), zeros(FACES + 1)
    depth = nodes = failures = 0
    restart_after = 5
    while nodes < budget:
        possible, spent = _narrow(blockers, sizes, ranking, mates, trouble, probes, pairs, gone, scratch)
        nodes += spent
        if possible:
            slot = _most_troubled(sizes, ranking, mates, trouble)
            if not slot:
                _play_out(links, copied(position), slot_of, tile_at, mates, order)
                return WIN, nodes
            column = 0
            while not mates[slot] >> column & 1:
                column += 1
            for each in range(SLOTS):
                saved[depth * SLOTS + each] = mates[each]
            choices[depth] = WIDTH * slot + column
            depth += 1
            _join(mates, slot, column)
        elif depth == 0:
            return LOSS, nodes
        else:
            # Starting again puts the faces that have since caused trouble first.
            failures += 1
            restart = failures >= restart_after and depth > 1
            depth = 0 if restart else depth - 1
            for each in range(SLOTS):
                mates[each] = saved[depth * SLOTS + each]
            if restart:
                failures, restart_after = 0, restart_after + restart_after // 10 + 1
                for face in range(FACES + 1):
                    trouble[face] = trouble[face] * 9 // 10
            else:
                _part(sizes, mates, choices[depth] // WIDTH, choices[depth] % WIDTH)
    return UNKNOWN, nodes


@portable(allocates=False)
def _seat(
    links: Ints, tableau: Buffer, faces: Ints, slot_of: Buffer, tile_at: Buffer, sizes: Buffer, ranking: Buffer
) -> None:
    """Give out the slots, and rank the faces, in a rough order of play: sweeps end sooner in it."""
    ranked = 0
    while tableau[LEFT]:
        tile = tableau[FREE]
        lift(links, tableau, tile)
        face = faces[tile]
        slot_of[tile] = WIDTH * face + sizes[face]
        tile_at[slot_of[tile]] = tile
        sizes[face] += 1
        if sizes[face] == 2:
            ranking[ranked] = face
            ranked += 1


@portable(allocates=False)
def _narrow(
    blockers: Ints,
    sizes: Ints,
    ranking: Ints,
    mates: Buffer,
    trouble: Buffer,
    probes: Buffer,
    pairs: Buffer,
    gone: Buffer,
    scratch: Buffer,
) -> tuple[bool, int]:
    """Strike out the pairings that fail. Returns whether a win is still possible, and the nodes spent."""
    nodes, struck, wiped = 0, True, False
    while struck:
        struck, count = False, 0
        for face in ranking:
            slot = _undecided(sizes, mates, face)
            for column in range(sizes[face] if slot else 0):
                probes[count] = WIDTH * slot + column
                count += mates[slot] >> column & 1
        # The top lane tries nothing, so it tells whether the position itself holds.
        for first in range(0, max(count, 1), LANES - 1):
            lanes = min(LANES - 1, count - first)
            for face in ranking:
                for slot in range(WIDTH * face, WIDTH * face + sizes[face]):
                    for column in range(sizes[face]):
                        pairs[WIDTH * slot + column] = ALL * (mates[slot] >> column & 1)
            for lane in range(lanes):
                slot, column = divmod(probes[first + lane], WIDTH)
                row = slot - slot % WIDTH
                for other in range(sizes[slot // WIDTH]):
                    if other != column and row + other != slot:
                        for one in (slot - row, column):
                            pairs[WIDTH * (row + one) + other] &= ~(1 << lane)
                            pairs[WIDTH * (row + other) + one] &= ~(1 << lane)
            cleared, spent = sweep(blockers, sizes, ranking, pairs, gone, scratch)
            nodes += spent
            if not cleared >> LANES - 1:
                return False, nodes
            for lane in range(lanes):
                if not cleared >> lane & 1:
                    slot, column = divmod(probes[first + lane], WIDTH)
                    _part(sizes, mates, slot, column)
                    struck = True
                    trouble[slot // WIDTH] += 1 + 8 * (mates[slot] == 0)
                    wiped |= mates[slot] == 0
            if wiped:
                return False, nodes
    return True, nodes


@portable(allocates=False)
def _undecided(sizes: Ints, mates: Ints, face: int) -> int:
    """The face's first slot with several possible partners, or 0."""
    for slot in range(WIDTH * face, WIDTH * face + sizes[face]):
        if mates[slot] & mates[slot] - 1:
            return slot
    return 0


@portable(allocates=False)
def _most_troubled(sizes: Ints, ranking: Ints, mates: Ints, trouble: Ints) -> int:
    best, most = 0, -1
    for face in ranking:
        slot = _undecided(sizes, mates, face)
        rest = mates[slot] & mates[slot] - 1
        score = (trouble[face] + 1) * (2 if rest & rest - 1 else 3)
        if slot and score > most:
            best, most = slot, score
    return best


@portable(allocates=False)
def _join(mates: Buffer, slot: int, column: int) -> None:
    row = slot - slot % WIDTH
    for other in range(row, row + WIDTH):
        mates[other] &= ~(1 << column | 1 << slot - row)
    mates[slot], mates[row + column] = 1 << column, 1 << slot - row


@portable(allocates=False)
def _part(sizes: Ints, mates: Buffer, slot: int, column: int) -> None:
    """Rule out one pair, and whatever follows from that within the face."""
    row = slot - slot % WIDTH
    mates[slot] &= ~(1 << column)
    mates[row + column] &= ~(1 << slot - row)
    if sizes[slot // WIDTH] == 4:  # the other two would have been partners too
        for one in range(4):
            if one != column and row + one != slot:
                mates[row + one] &= 1 << column | 1 << slot - row
    for other in range(WIDTH):
        if mates[slot] == 1 << other:
            _join(mates, slot, other)


@portable(allocates=False)
def _play_out(links: Ints, tableau: Buffer, slot_of: Ints, tile_at: Ints, mates: Ints, order: Buffer) -> None:
    index = 0
    while tableau[LEFT]:
        tile = tableau[FREE - index % tableau[FREE_COUNT]]
        slot = slot_of[tile]
        index += 1
        for column in range(WIDTH):
            mate = tile_at[slot - slot % WIDTH + column]
            if mates[slot] >> column & 1 and is_free(tableau[mate]):
                order[len(order) - tableau[LEFT]], order[len(order) - tableau[LEFT] + 1] = tile, mate
                lift(links, tableau, tile)
                lift(links, tableau, mate)
