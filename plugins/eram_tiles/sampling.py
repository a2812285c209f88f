"""Dealing the faces that a player has not seen."""

from collections import Counter
from functools import lru_cache
from random import Random

from attrs import evolve

from eram_tiles import rules
from eram_tiles.boards.board import DealtBoard
from eram_tiles.observation import Observation
from eram_tiles.position import Board, sizes_of
from eram_tiles.state import State
from turnloom import engine
from turnloom.portable import Buffer, portable
from turnloom.rng import MAX_SEED

_ATTEMPTS = 2000  # a running game agrees about once in 50 at worst
_BAGS = 8


def sample(view: Observation, rng: Random) -> State:
    """A state with this view. It ignores the level, so its board may have no solution."""
    seen = _seen(view)
    for _ in range(_ATTEMPTS):
        every_face = _every_face(seen, len(view.shape), rng)
        faces = _fill(view.known, every_face, rng)
        # With pairs only, that the game goes on says something of the free face-down tiles.
        if rules.ending(view.tableau, faces, view.options.pairs_only) == view.position.ending:
            break
    dealt = (*[_fill(frame.known, every_face, rng) for frame in view.frames if frame.known], faces)
    flipped = {entry.action.tiles[0] for entry in view.past if entry.action.verb == "flip"}
    down = bytes([tile in flipped or view.tableau[tile] & rules.DOWN > 0 for tile in range(len(faces))])
    shuffles = tuple(entry.report[-1] for entry in view.past if entry.action.verb == "shuffle")
    deal = view.game.deal_of(DealtBoard(view.shape, dealt[0], down), rng.randint(0, MAX_SEED))
    words = Board.changed(view.words, faces=faces)
    return State(view.game, evolve(deal, recordable=not shuffles), words, view.past, view.frames, dealt, shuffles, 0)


class Imagined(Board):
    """A board that a search can deal again, by shuffling one of a few bags of the faces that may be left."""

    bags: Buffer = engine.hidden("bag_words")

    @portable(allocates=False)
    def redeal(self, seat: int) -> None:
        size, known, faces = len(self.bags) // _BAGS, self.known, self.faces
        for _ in range(_ATTEMPTS):
            start = size * self.random(_BAGS)
            self.shuffle(self.bags[start : start + size])
            for tile in range(len(faces)):
                faces[tile] = known[tile] or self.bags[start]
                start += not known[tile]
            if rules.ending(self.tableau, faces, self.pairs_only != 0) == rules.PLAYING:
                return


def imagined(view: Observation, rng: Random) -> Imagined:
    seen, known = _seen(view), Counter(view.known)
    bags = [face for _ in range(_BAGS) for face in (_every_face(seen, len(view.shape), rng) - known).elements()]
    position = Imagined.blank(1, **sizes_of(view.shape, view.options.blocking), bag_words=len(bags))
    position.copy_from(view.position)
    position.set("bags", bags)
    position.undos = position.hints = position.shuffles = 0  # a search plays without tools
    return position


def _seen(view: Observation) -> Counter[int]:
    """A shuffle keeps the faces, so all that was seen before one is still somewhere."""
    seen: Counter[int] = Counter()
    for known in (*[frame.known for frame in view.frames if frame.known], view.known):
        seen |= Counter(known.replace(b"\0", b""))
    return seen


def _every_face(seen: Counter[int], tiles: int, rng: Random) -> Counter[int]:
    return seen + Counter(_even_out(seen, tiles - seen.total(), rng))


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
