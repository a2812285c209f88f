"""Small ERAM boards, and the rules once more, written straight from their text as a reference."""

import json
from functools import cache
from itertools import combinations

from hypothesis import strategies as st

import turnloom
from paths import DATA


def face_name(face):
    return f"AR1_{ord(face) - 64 if isinstance(face, str) else face:03}"


def setup_of(places, faces, down=()):
    tiles = enumerate(zip(places, faces, strict=True))
    return {"tiles": [{"x": x, "y": y, "z": z, "face": face_name(f), "down": n in down} for n, ((x, y, z), f) in tiles]}


def stacks(*piles, down=()):
    """Piles that stand apart, each written from the bottom up."""
    places = [(4 * x, 0, z) for x, pile in enumerate(piles) for z in range(len(pile))]
    return setup_of(places, "".join(piles), down)


def start(setup, *moves, seed=0, **options):
    game = turnloom.load("eram", **options)
    return after(game.start(seed, setup), *moves)


def after(state, *moves):
    for move in moves:
        state = state.apply(state.game.parse(str(move)))
    return state


@cache
def turtle():
    return json.loads((DATA / "turtle-deals.json").read_text())


@st.composite
def setups(draw, most=12):
    """Crowded boards, with floating tiles and half-tile offsets, numbered in any order."""
    rng = draw(st.randoms(use_true_random=True))
    wanted, side, layers = 2 * rng.randint(1, most // 2), rng.choice([2, 4, 6, 8]), rng.choice([1, 2, 4, 12])
    places = [(0, 0, 0), (2, 0, 0)]
    for _ in range(300):
        x, y, z = rng.randrange(side), rng.randrange(side), rng.randrange(layers)
        if len(places) < wanted and all(z != c or abs(x - a) > 1 or abs(y - b) > 1 for a, b, c in places):
            places.append((x, y, z))
    pairs = len(places) // 2
    kinds = rng.choice([1, 2, max(1, pairs // 2), pairs])
    faces = [1 + pair % kinds for pair in range(pairs)] * 2
    down = rng.sample(range(2 * pairs), rng.randint(0, 2))
    return setup_of(rng.sample(places, 2 * pairs), rng.sample(faces, 2 * pairs), down)


rule_options = st.fixed_dictionaries(
    {"blocking": st.sampled_from(["strict", "classic"]), "tray": st.sampled_from(["singles", "pairs"])}
)


def is_free(places, present, tile, blocking):
    x, y, z = places[tile]
    near = [(places[n][0] - x, places[n][1] - y, places[n][2] - z) for n in present]
    covered = any(dz > 0 and abs(dx) < 2 and abs(dy) < 2 for dx, dy, dz in near)
    across = all(any(dz == 0 and dx == side and abs(dy) < 2 for dx, dy, dz in near) for side in (-2, 2))
    along = all(any(dz == 0 and dy == side and abs(dx) < 2 for dx, dy, dz in near) for side in (-2, 2))
    return not (covered or across or (along and blocking == "strict"))


def is_hidden(places, present, tile):
    x, y, z = places[tile]
    above = [places[n] for n in present if places[n][2] > z]
    return all(any(0 <= x + i - a < 2 and 0 <= y + j - b < 2 for a, b, _ in above) for i in (0, 1) for j in (0, 1))


def can_be_won(state):
    """By trying every take and match."""
    view, faces = state.observe(0), state.faces

    @cache
    def wins(present):
        tray = {face for face in faces if sum(faces[n] == face for n in present) % 2}
        if len(tray) == 4 or not present:
            return not present
        free = [tile for tile in present if is_free(view.shape.places, present, tile, view.options.blocking)]
        moves = [set(pair) for pair in combinations(free, 2) if faces[pair[0]] == faces[pair[1]] and len(tray) < 3]
        moves += [{tile} for tile in free if view.options.tray == "singles"]
        return any(wins(present - move) for move in moves)

    return wins(frozenset(tile.number for tile in view.tiles))
