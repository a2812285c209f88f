"""The board, the points and the track. Pegs and clues are Master's."""

from codebreaker_master import Size
from turnloom.portable import portable

SIZE = Size(pegs=5, colours=8, repeats=1)
ROWS = 12
TRACK = 30
PEGS, COLOURS, _ = SIZE
CODES = SIZE.secrets

CODE = 1 << 4 * PEGS
"""A move is a row's `number`, plus this if it sets the code."""


@portable(allocates=False)
def code_at(place: int) -> int:
    """The number of the code at this place in dictionary order."""
    code, unused, later = 0, 0x87654321, CODES
    for left in range(COLOURS, COLOURS - PEGS, -1):
        later //= left
        shift = 4 * (place // later % left)
        code = code << 4 | unused >> shift & 15
        unused = unused & (1 << shift) - 1 | unused >> shift + 4 << shift
    return code


@portable(allocates=False)
def points_for(row: int) -> int:
    """For breaking the code in this row, counted from 1."""
    return 12 - 2 * max(0, (row - 3) // 2)
