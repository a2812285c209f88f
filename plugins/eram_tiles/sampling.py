"""Dealing the faces that a player has not seen."""

from collections import Counter
from functools import lru_cache
from random import Random

from eram_tiles import rules
from eram_tiles.boards.board import DealtBoard
from eram_tiles.observation import OUTCOMES, Observation
from eram_tiles.state import Deal, State
from turnloom.rng import MAX_SEED

_ATTEMPTS = 2000  # a running game agrees about once in 50 at worst


def sample(view: Observation, rng: Random) -> State:
    """A state with this view. It ignores the level, so its board may have no solution."""
    earlier = [frame.known for frame in view.frames if frame.known]
    # A shuffle keeps the faces, so all that was seen before one is still somewhere.
    seen: Counter[int] = Counter()
    for known in (*earlier, view.known):
        seen |= Counter(known.replace(b"\0", b""))
    for _ in range(_ATTEMPTS):
        every_face = seen + Counter(_even_out(seen, len(view.known) - seen.total(), rng))
        faces = _fill(view.known, every_face, rng)
        # With pairs only, that the game goes on says something of the free face-down tiles.
        if OUTCOMES[rules.ending(view.tableau, faces, view.options.pairs_only)] == view.outcome:
            break
    dealt = (*[_fill(known, every_face, rng) for known in earlier], faces)
    flipped = {move.tiles[0] for move, *_ in view.past if move.verb == "flip"}
    down = bytes([tile in flipped or view.tableau[tile] & rules.DOWN > 0 for tile in range(len(faces))])
    seed, shuffles = (
        rng.randint(0, MAX_SEED),
        [shown for move, _, _, shown in view.past if move.verb == "shuffle"],
    )
    deal = Deal(seed, True, DealtBoard(view.shape, dealt[0], down), recordable=not shuffles)
    return State(view, deal, dealt, tuple(shuffles))


def _fill(known: bytes, every_face: Counter[int], rng: Random) -> bytes:
    rest = list((every_face - Counter(known)).elements())
    rng.shuffle(rest)
    return bytes([face or rest.pop() for face in known])


def _even_out(seen: Counter[int], count: int, rng: Random) -> list[int]:
    """`count` more faces that make every total even, each such sequence equally likely."""
    possible = [face for face in range(1, rules.FACES + 1) if face != rules.WIDE_FACE or seen[face]]
    odd = [face for face in possible if seen[face] % 2]
    even = [face for face in possible if not seen[face] % 2]
    chance = _chance_of_an_odd_face(len(possible), seen.total() + count)
    drawn = []
    for remaining in range(count, 0, -1):
        source, other = (odd, even) if rng.random() < chance[remaining][len(odd)] else (even, odd)
        drawn.append(source.pop(rng.randrange(len(source))))
        other.append(drawn[-1])
    return drawn


@lru_cache(maxsize=16)
def _chance_of_an_odd_face(faces: int, tiles: int) -> list[list[float]]:
    """By tiles to come and faces now odd: the share of the even endings that go on with an odd face."""
    endings = [1] + [0] * (faces + 1)
    chances = [[0.0] * (faces + 1)]
    for _ in range(tiles):
        closing = [odd * endings[odd - 1] for odd in range(faces + 1)]
        endings = [closing[odd] + (faces - odd) * endings[odd + 1] for odd in range(faces + 1)] + [0]
        chances.append([part / (whole or 1) for part, whole in zip(closing, endings, strict=False)])
    return chances
