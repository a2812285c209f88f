"""Finding a deal of a shape that a bot wins as often as is wanted. It draws on fixed streams, so it always agrees.

`calibration` does the same for the built-in levels and for a pack's levels that have no id, whose boards must stay.
"""

from functools import lru_cache
from math import isqrt

from attrs import evolve

from eram_tiles.boards.board import DealtBoard
from eram_tiles.boards.dealing import HARDEST, NEUTRAL, Certified, Peeling, deal
from eram_tiles.boards.shape import Shape
from eram_tiles.design.playouts import tiles_left
from eram_tiles.options import Options
from eram_tiles.rules import FACES
from turnloom.portable import Buffer
from turnloom.rng import stream

_RUNGS = [*[(0, kinds) for kinds in (2, 3, 4, 6, 8, 11, 14, 18, 24)], *[(each, FACES) for each in range(HARDEST + 1)]]
"""A hardness and the most faces, from the easiest up. With few faces a twin is nearly always free."""
_FIRST_RUNG = _RUNGS.index((NEUTRAL, FACES))
_DEALS = 300
_GAMES = (20, 50, 130, 300, 500)
"""A deal is played so many more times, for as long as it could still be on target."""
_NEAR = 20
"""Per mille, as are all rates here."""
_MEASURED_OVER = sum(_GAMES)


def aim(
    shape: Shape, face_down: int, target: int, rules: Options, bot: str, peeling: Peeling, *labels: int | str
) -> tuple[Certified, float]:
    """The first deal that is on target, or else the nearest; and its win rate. Each miss moves a rung towards it."""
    rung, tried = _FIRST_RUNG, []
    for number in range(_DEALS):
        rng = stream("eram", "aim", *labels, number)
        certified, wins, games = _deal(shape, face_down, rung, rng, peeling), 0, 0
        for more in _GAMES:
            wins, games = wins + tiles_left(certified.board, more, rng, rules, bot).count(0), games + more
            miss, error = 1000 * wins // games - target, isqrt(max(target * (1000 - target), 20_000) // games)
            if abs(miss) > _NEAR + (error if games < _MEASURED_OVER else 0):
                break
        else:
            return certified, wins / games
        tried.append((abs(miss) + 2 * error, number, certified))
        rung = min(len(_RUNGS) - 1, max(0, rung + (1 if miss > 0 else -1) * (1 + abs(miss) // 200)))
    return (nearest := min(tried)[2]), measure(nearest.board, rules, bot)


def measure(board: DealtBoard, rules: Options, bot: str) -> float:
    return tiles_left(board, _MEASURED_OVER, stream("eram", "measure"), rules, bot).count(0) / _MEASURED_OVER


@lru_cache(maxsize=256)
def reach(shape: Shape, face_down: int, rules: Options, bot: str, peeling: Peeling) -> tuple[float, float]:
    """Return the lowest and the highest win rate among many deals on each end rung, each measured again."""
    rng = stream("eram", "reach")

    def extreme(rung: int, sign: int) -> float:
        boards = [_deal(shape, face_down, rung, rng, peeling).board for _ in range(100)]
        board = max(boards, key=lambda each: sign * tiles_left(each, 50, rng, rules, bot).count(0))
        return round(measure(board, rules, bot), 2)

    return extreme(len(_RUNGS) - 1, -1), extreme(0, 1)


def _deal(shape: Shape, face_down: int, rung: int, rng: Buffer, peeling: Peeling) -> Certified:
    """Merging faces spoils no match, so the certificate holds."""
    hardness, kinds = _RUNGS[rung]
    if kinds == FACES or peeling.tray:  # a tile that waits in the tray could meet another twin too soon
        return deal(shape, face_down, hardness, rng, peeling, compiled=True)
    board, moves = deal(shape, face_down, hardness, rng, peeling, compiled=True)
    faces = list(dict.fromkeys(board.faces))
    merged = bytes.maketrans(bytes(faces), bytes([faces[place % kinds] for place in range(len(faces))]))
    return Certified(evolve(board, faces=board.faces.translate(merged)), moves)
