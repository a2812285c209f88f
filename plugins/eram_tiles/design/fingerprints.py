"""Recognising a board again, however it has been mirrored, turned, moved, renumbered or relabelled."""

from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter
from typing import Any

import numpy as np

from eram_tiles.boards.board import DealtBoard
from eram_tiles.boards.shape import Shape
from turnloom import checksum

_NUMBERS = bytes(range(256))


def fingerprint(board: DealtBoard) -> str:
    """The same for all such boards. Which tiles are face down makes no difference."""
    outline, views = _orientations(board.shape)
    patterns = []
    for view in views:
        faces = bytes(view(board.faces))
        first_seen = bytes(dict.fromkeys(faces))
        patterns.append(faces.translate(bytes.maketrans(first_seen, _NUMBERS[: len(first_seen)])))
    return checksum(outline + min(patterns))


@lru_cache(maxsize=2048)
def _orientations(shape: Shape) -> tuple[bytes, list[Callable[[bytes], Any]]]:
    """The least of the shape's eight images; and per image that equals it, a reader of faces in its order."""
    x, y, z = np.array(shape.places, np.int64).T
    across = np.array([x, x, -x, -x, y, y, -y, -y])
    down = np.array([y, -y, y, -y, x, -x, x, -x])
    keys = (z - z.min()) << 32 | (down - down.min(1, keepdims=True)) << 16 | across - across.min(1, keepdims=True)
    images = [row.tobytes() for row in np.sort(keys)]
    least = min(images)
    orders = [order for order, image in zip(keys.argsort(), images, strict=True) if image == least]
    return checksum(least).encode(), [itemgetter(*order.tolist()) for order in orders]
