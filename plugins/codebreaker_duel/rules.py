"""The board, the points and the track. Pegs and clues are Master's."""

from codebreaker_master import Size

SIZE = Size(pegs=5, colours=8, repeats=1)
ROWS = 12
TRACK = 30


def points_for(row: int) -> int:
    """For breaking the code in this row, counted from 1."""
    return 12 - 2 * max(0, (row - 3) // 2)
