"""How the levels grow. All in integers, so that it is the same on every machine; win rates are per mille."""

from math import isqrt

TOOTH = 5
"""Levels come in fives: relief, then harder each time, up to the one that earns tools."""


def target(level: int) -> int:
    """The win rate that the `greedy` bot is meant to have."""
    trend = 1000 - 2 * (level - 1) if level <= 10 else max(300, 960 - 660 * (level - 10) // 490)
    swing = min(60, (1000 - trend) * 2 // 5)
    return trend + swing * (2 - (level - 1) % TOOTH)


def size(level: int) -> int:
    """About how many tiles: 16 at first, growing fast and then slowly to 144 at level 450."""
    return 16 + isqrt(128**2 * (min(level, 450) - 1) // 449)


def face_down(tiles: int) -> int:
    """3 of 16 tiles, and 16 of 144."""
    return min(tiles // 2, 3 + (tiles - 16) * 13 // 128)
