"""Recognising a board again, however it has been mirrored, turned, moved, renumbered or relabelled."""

from functools import lru_cache
from typing import Any

import numpy as np

from eram_tiles.boards.board import DealtBoard
from eram_tiles.boards.shape import Shape
from eram_tiles.rules import MAX_TILES
from turnloom import checksum

_LOW = bytes(tile % 256 for tile in range(MAX_TILES))
_HIGH = bytes(tile // 256 for tile in range(MAX_TILES))


def fingerprint(board: DealtBoard) -> str:
    """The same for all such boards. Which tiles are face down makes no difference."""
    (outline, orders), count = _orientations(board.shape), len(board.faces)
    views, patterns = np.frombuffer(board.faces, np.uint8).take(orders).tobytes(), []
    for start in range(0, len(views), count):
        faces = views[start : start + count]  # each is renamed after the last tile that has it, in two bytes
        low, high = bytes.maketrans(faces, _LOW[:count]), bytes.maketrans(faces, _HIGH[:count])
        patterns.append(faces.translate(low) + faces.translate(high))
    return checksum(outline + min(patterns))


@lru_cache(maxsize=2048)
def _orientations(shape: Shape) -> tuple[bytes, Any]:
    """The least of the shape's eight images; and per image that equals it, the tiles in its order."""
    x, y, z = np.array(shape.places, np.int64).T
    across = np.array([x, x, -x, -x, y, y, -y, -y])
    down = np.array([y, -y, y, -y, x, -x, x, -x])
    keys = (z - z.min()) << 32 | (down - down.min(1, keepdims=True)) << 16 | across - across.min(1, keepdims=True)
    images = [row.tobytes() for row in np.sort(keys)]
    least = min(images)
    orders = [order for order, image in zip(keys.argsort(), images, strict=True) if image == least]
    return checksum(least).encode(), np.array(orders)
