"""Solving with the tray: depth first over clearings, with restarts and a memory of dead positions."""

from eram_tiles.rules import FACES, FREE, FREE_COUNT, GONE, LEFT, SLOTS, TILE_BITS, TRAY, has_room, held, holds
from eram_tiles.solver.clearings import SPARE, list_clearings, take, tile_of, untake
from eram_tiles.solver.verdicts import LOSS, UNKNOWN, WIN
from turnloom.portable import Buffer, Ints, copied, portable, zeros
from turnloom.rng import below

_BITS = 62
_FEW = 32
_MOST_REMEMBERED = 1 << 22  # words


@portable
def search_takes(
    links: Ints,
    position: Ints,
    faces: Ints,
    tiles_under: Ints,
    pairs_only: bool,
    budget: int,
    rng: Buffer,
    order: Buffer,
) -> tuple[int, int]:
    """The verdict and the nodes spent. After a win, `order` holds the tiles in the order to take them."""
    count = len(faces)
    tableau, scratch, tally = copied(position), zeros(count + SPARE), zeros(FACES + 1)
    remaining = zeros(FACES + 1)
    for tile in range(count):
        remaining[faces[tile]] += tableau[tile] & GONE == 0
    # The tiles taken decide the tray too, so they alone are a position's key.
    taken = zeros(count // _BITS + 1)
    dead = zeros(min(budget // 4 + 64, _MOST_REMEMBERED // len(taken)) * len(taken))
    # Per depth: the clearing played, where its untried ones end in `untried`, and the next stage of listing.
    # Stage 2n lists a few with n holding takes, as a wide board has thousands. Stage 2n + 1 lists them all.
    played, ends, stage = zeros(count + 1), zeros(count + 2), zeros(count + 1)
    untried = zeros(min(budget, _MOST_REMEMBERED) + _FEW * count)
    kinds = 2 if pairs_only else SLOTS
    depth = nodes = dead_ends = 0
    restart_after = 30  # dead ends
    while tableau[LEFT]:
        if nodes >= budget:
            return UNKNOWN, nodes
        first, top = ends[depth], ends[depth + 1]
        restarting = dead_ends >= restart_after
        exhausted = top == first and stage[depth] // 2 + held(tableau[TRAY]) >= kinds
        if restarting and depth == 0:
            # Begin again, with more patience. The dead positions stay known.
            restart_after, dead_ends, ends[1], stage[0] = restart_after + restart_after // 8, 0, 0, 0
        elif restarting or exhausted:
            # Step back.
            if not restarting:
                if depth == 0:
                    return LOSS, nodes
                _remember(dead, taken)
                dead_ends += 1
            depth -= 1
            _take_back(links, tableau, faces, remaining, played[depth])
            _toggle(taken, played[depth])
        elif top == first:
            # List more clearings to try here.
            safe = _safe_clearing(tableau, faces, remaining, tally) if stage[depth] == 0 else 0
            if safe:
                untried[first], ends[depth + 1], stage[depth] = safe, first + 1, 2 * SLOTS
                continue
            holding = stage[depth] // 2
            limit = len(untried) if stage[depth] % 2 else min(top + _FEW, len(untried))
            top, spent = list_clearings(links, tableau, faces, pairs_only, holding, scratch, untried, top, limit)
            ends[depth + 1], stage[depth] = top, stage[depth] + 1 if top == limit else 2 * holding + 2
            nodes += spent
            if top >= len(untried) - 1:
                return UNKNOWN, nodes
        else:
            # Step forward, unless that leads to a position known to be dead.
            best = _most_promising(faces, tiles_under, remaining, untried, first, top, rng)
            clearing, untried[best] = untried[best], untried[top - 1]
            ends[depth + 1] = top - 1
            nodes += 1 + min(top - first, _FEW) // 2
            _toggle(taken, clearing)
            if _place(dead, taken) < 0:
                _toggle(taken, clearing)
                continue
            _play_clearing(links, tableau, faces, remaining, clearing, order)
            played[depth] = clearing
            depth += 1
            ends[depth + 1], stage[depth] = top - 1, 0
    return WIN, nodes


@portable(allocates=False)
def _play_clearing(links: Ints, tableau: Buffer, faces: Ints, remaining: Buffer, clearing: int, order: Buffer) -> None:
    for index in range(SLOTS):
        tile = tile_of(clearing, index)
        if tile >= 0:
            order[len(order) - tableau[LEFT]] = tile
            take(links, tableau, faces, tile)
            remaining[faces[tile]] -= 1


@portable(allocates=False)
def _take_back(links: Ints, tableau: Buffer, faces: Ints, remaining: Buffer, clearing: int) -> None:
    for index in range(SLOTS - 1, -1, -1):
        tile = tile_of(clearing, index)
        if tile >= 0:
            untake(links, tableau, faces, tile)
            remaining[faces[tile]] += 1


@portable(allocates=False)
def _safe_clearing(tableau: Ints, faces: Ints, remaining: Ints, tally: Buffer) -> int:
    """A clearing of a face whose tiles are all free, which can never be a mistake; or 0."""
    for index in range(tableau[FREE_COUNT]):
        tally[faces[tableau[FREE - index]]] = 0
    for index in range(tableau[FREE_COUNT]):
        tile = tableau[FREE - index]
        face = faces[tile]
        tally[face] += 1
        if tally[face] == remaining[face]:
            if holds(tableau[TRAY], face):
                return tile + 1
            if has_room(tableau[TRAY]):
                for earlier in range(index):
                    if faces[tableau[FREE - earlier]] == face:
                        return tile + 1 | (tableau[FREE - earlier] + 1) << TILE_BITS
    return 0


@portable(allocates=False)
def _most_promising(
    faces: Ints, tiles_under: Ints, remaining: Ints, untried: Ints, first: int, top: int, rng: Buffer
) -> int:
    """Prefer to finish a face, uncover much and hold nothing; with some luck, so that restarts differ."""
    best, best_score = first, -(1 << 30)
    for place in range(first, min(top, first + _FEW)):
        score = last = 0
        for index in range(SLOTS):
            tile = tile_of(untried[place], index)
            if tile >= 0:
                score, last = score + tiles_under[tile], tile
        twin = tile_of(untried[place], 0)
        score = below(rng, 8 + score) + 8 * (remaining[faces[last]] <= 2) + 30 * (faces[twin] == faces[last])
        if score > best_score:
            best, best_score = place, score
    return best


@portable(allocates=False)
def _toggle(taken: Buffer, clearing: int) -> None:
    while clearing:
        tile = tile_of(clearing, 0)
        taken[tile // _BITS] ^= 1 << tile % _BITS
        clearing >>= TILE_BITS


@portable(allocates=False)
def _place(dead: Ints, key: Ints) -> int:
    """Where the key belongs in the tableau of dead positions, or -1 if it is there. Whole keys are compared,
    so a clash can cost time, but never a wrong verdict."""
    mixed = 0
    for word in key:
        mixed = (mixed * 1000003 + word % 2147483629) % 2147483647
    place = mixed % (len(dead) // len(key)) * len(key)
    for index in range(len(key)):
        if dead[place + index] != key[index]:
            return place
    return -1


@portable(allocates=False)
def _remember(dead: Buffer, key: Ints) -> None:
    place = _place(dead, key)
    for index in range(len(key) * (place >= 0)):
        dead[place + index] = key[index]
