"""A model of a person who plays. It is not fitted to anyone: `sim eram playtest` does that."""

from typing import Any

from eram_tiles.bots.planning import first_move, list_in_plain_view, safe_faces, worth
from eram_tiles.rules import (
    FLIP,
    FREE,
    FREE_COUNT,
    HINT,
    MAX_TILES,
    SHUFFLE,
    SLOTS,
    TRAY,
    UNDO,
    first_face_down,
    held,
    pack,
)
from eram_tiles.solver.clearings import SPARE, list_clearings, tile_of
from turnloom import engine
from turnloom.portable import Buffer, portable
from turnloom.rng import below, next_word

BY_SKILL = -1.0
"""A trait's default."""

_WHIM = 0.15
"""How often even a careful player picks a face at random. One who never did would lose some boards every time."""
_FEWEST_RATED, _MOST_RATED = 4, 256
_SCRAMBLE = 4099
_WIDE = 80  # free tiles

# Its memory: whether its last move was a hint; and then room for clearings, for listing them, and for a tableau.
_HINTED, _FOUND = 0, 1
_SCRATCH = _FOUND + _MOST_RATED
_TABLEAU = _SCRATCH + MAX_TILES + SPARE
_MEMORY = _TABLEAU + 2 * MAX_TILES + 3

_CHANCES = ("skill", "care", "overlook", "overlook_twin", "flip", "undo", "hint", "shuffle")


@engine.policy(memory=_MEMORY, within={"lookahead": (0, SLOTS - 1), **dict.fromkeys(_CHANCES, (0, 1))})
@portable(allocates=False)
def player(
    view: Any,
    rng: Buffer,
    skill: float = 0.5,
    lookahead: float = BY_SKILL,
    care: float = BY_SKILL,
    overlook: float = BY_SKILL,
    overlook_twin: float = BY_SKILL,
    flip: float = BY_SKILL,
    undo: float = BY_SKILL,
    hint: float = BY_SKILL,
    shuffle: float = BY_SKILL,
) -> int:
    """Plays as a person of this skill might. Each trait follows from the skill, unless it is given."""
    tableau, known, memory, clumsy = view.tableau, view.known, view.memory, 1 - skill
    lookahead, care, flip = _given(lookahead, 3 * skill**3), _given(care, skill**3), _given(flip, 1 - 0.8 * clumsy**2)
    overlook, overlook_twin = _given(overlook, 0.85 * clumsy**6), _given(overlook_twin, 0.85 * clumsy**6)
    hinted, memory[_HINTED] = memory[_HINTED], 0
    if hinted:  # the advice needs the secrets, so it stands for one move at full skill
        lookahead, care, flip, overlook, overlook_twin = SLOTS - 1.0, 1.0, 1.0, 0.0, 0.0

    face_down = first_face_down(tableau)
    if face_down >= 0 and _chance(rng, flip):
        return pack(FLIP, face_down, face_down)

    # Look at the free tiles. Rating a clearing takes longer the more there are, and then few clearings are bad.
    most = max(_FEWEST_RATED, _MOST_RATED * _WIDE**2 // max(_WIDE, tableau[FREE_COUNT]) ** 2)
    found, careful = memory[_FOUND : _FOUND + most], _chance(rng, care)
    count = _noticed(found, 0, list_in_plain_view(tableau, known, found), overlook, overlook_twin, rng)
    if count and not careful:
        return first_move(tableau, known, found[below(rng, count)])
    safe = safe_faces(tableau, known)
    for index in range(count):
        if safe >> known[tile_of(found[index], 0)] & 1:
            return first_move(tableau, known, found[index])
    whim = _chance(rng, _WHIM)
    if not count and face_down >= 0 and not _chance(rng, overlook):
        return pack(FLIP, face_down, face_down)

    # Look under them, for a pair that a few takes would break.
    imagined, scratch = memory[_TABLEAU : _TABLEAU + len(tableau)], memory[_SCRATCH:_TABLEAU]
    for index in range(len(tableau)):
        imagined[index] = tableau[index]
    slots, depth = held(tableau[TRAY]), int(lookahead) + _chance(rng, lookahead % 1)
    depth = 0 if whim and (count or slots < 2) else depth
    for holding in range(1, min(depth + 1, SLOTS - slots)):
        if holding == 1 or not count:
            top, _ = list_clearings(
                view.links, imagined, known, view.pairs_only != 0, holding, scratch, found, count, most
            )
            count = _noticed(found, count, top, overlook, overlook, rng)

    # It sees nothing to break. On the last slot it reaches for a tool; or else it digs.
    if not count and slots == SLOTS - 1:
        if not hinted and view.can_use(HINT) and _chance(rng, _given(hint, 0.8 * clumsy)):
            memory[_HINTED] = 1
            return pack(HINT, 0, 0)
        if view.can_use(UNDO) and _chance(rng, _given(undo, 0.5)):
            return pack(UNDO, 0, 0)
        if view.can_use(SHUFFLE) and _chance(rng, _given(shuffle, 0.6 + skill)):
            return pack(SHUFFLE, 0, 0)
    if not count and view.pairs_only:  # there is no digging, so it looks until it finds the pair
        count = list_in_plain_view(tableau, known, found)
    elif not count:
        for index in range(min(tableau[FREE_COUNT], most - count)):
            found[count] = tableau[FREE - index] + 1
            count += known[tableau[FREE - index]] != 0
    if not count:
        return pack(FLIP, face_down, face_down)

    chosen, highest = found[below(rng, count)], -(1 << 30)
    fancied, moods = known[tile_of(chosen, 0)], next_word(rng)
    for index in range(count if careful and count > 1 else 0):
        face = known[tile_of(found[index], 0)]
        if whim and face != fancied:
            continue
        # The noise is the same for all the pairs of one face, so that the better of those still comes first.
        noise = (moods * (face + _SCRAMBLE) ** 2 >> 12 & 31) + below(rng, 3)
        value = worth(view.links, imagined, known, view.tiles_under, safe, found[index]) + noise
        if value > highest:
            chosen, highest = found[index], value
    return first_move(tableau, known, chosen)


@portable(allocates=False)
def _noticed(found: Buffer, start: int, end: int, overlook: float, overlook_twin: float, rng: Buffer) -> int:
    """Drop those that it overlooks from a run of clearings. Returns the run's new end."""
    for index in range(start, end):
        found[start] = found[index]
        start += not _chance(rng, overlook if tile_of(found[index], 1) >= 0 else overlook_twin)
    return start


@portable(allocates=False)
def _given(trait: float, by_skill: float) -> float:
    return by_skill if trait == BY_SKILL else trait


@portable(allocates=False)
def _chance(rng: Buffer, probability: float) -> bool:
    return probability >= 1 or (probability > 0 and next_word(rng) < probability * 2**32)


novice = player.preset("novice", "A player who is new to the game.", skill=0.2)
casual = player.preset("casual", "A player who knows the game, and seldom plans.", skill=0.5)
expert = player.preset("expert", "A player who plans nearly every move.", skill=0.97)
best = player.preset(
    "best", "The strongest bot: a player at full skill, who uses no tools.", skill=1, undo=0, hint=0, shuffle=0
)
