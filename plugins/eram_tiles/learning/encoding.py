"""ERAM for reinforcement learning, on one level's shape and without tools.

An observation has a line per tile: its face if it is visible, and whether it is on the board, face down and free.
The last line is the tray. Action N flips tile N if it is face down, and else takes it; a match is two takes. With
`tray=pairs` and T tiles, action T + T * A + B also matches tiles A and B, where A < B.
"""

from array import array
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eram_tiles import rules
from eram_tiles.boards.board import DealtBoard
from eram_tiles.boards.dealing import NEUTRAL, deal_faces, peel
from eram_tiles.game import Eram
from eram_tiles.levels.recipes import recipe
from eram_tiles.notation import Move, unpacked
from eram_tiles.observation import Observation
from eram_tiles.rules import DOWN, FLIP, FREE, FREE_COUNT, GONE, MATCH, TAKE, TRAY
from turnloom.kit.learning import Cells
from turnloom.portable import Buffer, Ints, overwrite, portable, runner, zeros
from turnloom.protocols import Data
from turnloom.rng import stream


class Encoding:
    def __init__(self, game: Eram) -> None:
        tiles, self._pairs_only = len(recipe(game.options.level).shape), game.options.pairs_only
        self.highest: Cells = np.array([[rules.FACES, 1, 1, 1]] * tiles + [[rules.FACES] * rules.SLOTS], np.int8)
        self.actions = tiles + tiles * tiles * self._pairs_only

    def encode(self, observation: Observation) -> Cells:
        cells = np.zeros_like(self.highest)
        runner(_encode, True)(array("q", observation.tableau), observation.known, cells)
        return cells

    def mask(self, observation: Observation) -> Cells:
        mask = np.zeros(self.actions, np.int8)
        if observation.turn:
            runner(_mask, True)(array("q", observation.tableau), observation.known, self._pairs_only, mask)
        return mask

    def decode(self, observation: Observation, number: int) -> Move:
        return unpacked(rules.pack(*_decode(observation.tableau, len(observation.known), number)))


class Batch:
    def __init__(self, game: Eram, count: int, seed: int) -> None:
        encoding, made, options = Encoding(game), recipe(game.options.level), game.options
        self.observations = np.zeros((count, *encoding.highest.shape), np.int8)
        self.masks = np.zeros((count, encoding.actions), np.int8)
        self.payoffs, self.ended = np.zeros(count), np.ones(count, np.bool_)
        # Each game starts out with the level's own board, which `deal=seed` then replaces.
        board, self._shape = made.certified().board, made.shape
        self._faces, self._down = (np.tile(np.array(list(each)), (count, 1)) for each in (board.faces, board.down))
        links, start = made.shape.wiring(options.blocking)
        dealer = *made.shape.strict, made.shape.heights, made.face_down, made.hardness
        tableaus = np.zeros((count, len(start)), np.int64)
        self._given = (
            links,
            start,
            options.pairs_only,
            options.deal == "seed",
            dealer,
            stream("eram", seed),
            tableaus,
        )

    def step(self, actions: NDArray[np.int64]) -> None:
        results = self.observations, self.masks, self.payoffs, self.ended
        runner(_step, True)(*self._given, self._faces, self._down, actions, *results)

    def setup(self, index: int) -> Data:
        return DealtBoard(self._shape, bytes(self._faces[index].tolist()), bytes(self._down[index].tolist())).setup


@portable(allocates=False)
def _encode(tableau: Ints, faces: Ints, cells: Cells) -> None:
    for tile in range(len(faces)):
        mark = tableau[tile]
        cells[tile, 0], cells[tile, 1] = faces[tile] * rules.is_visible(mark), mark & GONE == 0
        cells[tile, 2], cells[tile, 3] = mark & DOWN != 0, rules.is_free(mark)
    for slot in range(rules.SLOTS):
        cells[len(faces), slot] = tableau[TRAY] >> 8 * slot & 0xFF


@portable(allocates=False)
def _decode(tableau: Ints, tiles: int, number: int) -> tuple[int, int, int]:
    if number < tiles:
        return FLIP if tableau[number] & DOWN else TAKE, number, number
    first, second = divmod(number - tiles, tiles)
    return MATCH, first, max(first, second)  # the wrong way round, it names one tile twice and is refused


@portable(allocates=False)
def _mask(tableau: Ints, faces: Ints, pairs_only: bool, mask: Cells) -> None:
    tiles = len(faces)
    for number in range(len(mask)):
        mask[number] = 0
    for one in range(tableau[FREE_COUNT]):
        for other in range(-1, tableau[FREE_COUNT] * pairs_only):
            number = tableau[FREE - one] if other < 0 else tiles + tiles * tableau[FREE - one] + tableau[FREE - other]
            verb, first, second = _decode(tableau, tiles, number)
            mask[number] = rules.refusal(tableau, faces, pairs_only, verb, first, second) == rules.ALLOWED


@portable
def _step(
    links: Ints, start: Ints, pairs_only: bool, fresh: bool, dealer: Any, rng: Buffer, tableaus: Any, faces: Any,
    down: Any, actions: Any, observations: Cells, masks: Cells, payoffs: Any, ended: Any,
) -> None:  # fmt: skip
    strict_links, strict_start, heights, face_down, hardness = dealer
    order, certificate = zeros(faces.shape[1]), zeros(2 * faces.shape[1])
    for game in range(len(actions)):
        tableau, forfeit = tableaus[game], False
        if ended[game]:
            if fresh:
                while not peel(strict_links, strict_start, heights, max(0, hardness - NEUTRAL), False, rng, order):
                    pass
                down[game] = 0
                deal_faces(order, face_down, hardness, rng, faces[game], down[game], certificate)
            overwrite(tableau, rules.lay_out(start, down[game]))
        elif masks[game, actions[game]]:
            verb, first, second = _decode(tableau, faces.shape[1], actions[game])
            rules.play(links, tableau, faces[game], verb, first, second)
        else:
            forfeit = True
        end = rules.ending(tableau, faces[game], pairs_only)
        payoffs[game], ended[game] = end == rules.CLEARED, forfeit or end != rules.PLAYING
        _encode(tableau, faces[game], observations[game])
        _mask(tableau, faces[game], pairs_only, masks[game])
        if ended[game]:
            masks[game] = 0
