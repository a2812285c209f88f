"""Code for a bit board of 64 cells gives exactly Python's results compiled, or is refused."""

from itertools import product
from random import Random

import numpy as np
import pytest

from turnloom import engine
from turnloom.errors import NotPortable
from turnloom.portable import portable, runner

pytestmark = pytest.mark.slow

FULL = 2**64 - 1
NOT_LAST_FILE = ~0x8080808080808080
STEPS = ((1, 0xFEFEFEFEFEFEFEFE), (-1, 0x7F7F7F7F7F7F7F7F), (8, FULL), (-8, FULL))
CELLS = [1 << cell for cell in range(64)]
BOARDS = [0, 1, 2**63 - 1, 2**63, FULL - 1, FULL, *[Random(seed).getrandbits(64) for seed in range(4)]]


def bit(cell):
    return 1 << cell


def shifted(board, step):
    return board << step if step > 0 else board >> -step


def lowest_bits(board, count):
    return board & -board | lowest_bits(board & board - 1, count - 1) if count else 0


@portable(allocates=False)
def marked(board, cell):
    return (board ^ 1 << cell) >> 1, board == 2**63 - 1


class Boards(engine.Position):
    CORNERS = (1, 1 << 63)
    black = engine.public(engine.BitBoard)
    white = engine.public(engine.BitBoard)
    layers = engine.public(engine.BitBoard, 3)
    has_any = engine.public(bool)
    counts = engine.public(65)

    def operators(self, cell):
        a, b = self.black, self.white
        bits = (a << 8) & FULL, a >> 9, a & ~b, a & -a, a | b, a ^ b, ~a, a << 8, a >> cell & 1, a & NOT_LAST_FILE
        sums = a + b, a - b, a * b & FULL, (a * 0x03F79D71B4CB0A89 & FULL) >> 58, (a & 0xFF) * 0x0101010101010101
        parts = a // 7, a % (cell + 1), divmod(-a, b | 1), abs(b - a), min(a, b, 2**63), max(a, cell), 2**cell, int(a)
        tests = a < b, a == b, a >= 2**63, a != 2**63 - 1, a > -1, not a, bool(a & b), a or b, a in (0, FULL)
        return bits, sums, parts, tests, a.bit_count(), a.bit_length(), (~a).bit_count(), (-cell).bit_length()

    def helpers(self, cell):
        reached = 0
        for step, mask in STEPS:
            reached |= shifted(self.black, step) & mask
        left, cells = reached, []
        while left:
            cells.append((left & -left).bit_length() - 1)
            left &= left - 1
        constants = CELLS[cell], self.CORNERS[cell % 2], sum(bit(each) for each in cells)
        return reached, cells, constants, lowest_bits(self.white, 3), marked(self.black, cell)

    def stores(self, cell):
        self.layers[0], self.layers[1] = self.black, bit(cell)
        self.layers[1:] = self.layers[:2]
        self.black |= 1 << 63
        self.white &= ~(1 << cell)
        self.has_any = self.white
        self.counts[self.white % 65] += self.white >> 60
        found = self.white in self.layers, 2**63 - 1 in self.layers, [each for each in self.layers if each]
        return found, sum(self.layers), max(self.layers), list(self.layers), self.random(1 + (self.white & 7))

    def too_big(self, cell):
        if cell == 0:
            self.black = ~self.white
        if cell == 1:
            self.black <<= 8
        if cell == 2:
            self.layers[0] = cell - 3
        if cell == 3:
            self.counts[0] = self.black
        return (self.black << 100) >> 100


def position_with(black, white):
    return bytearray(Boards.changed(bytes(Boards.blank(2).words), black=black, white=white))


@pytest.mark.parametrize("method", [Boards.operators, Boards.helpers, Boards.stores])
def test_bit_boards_give_pythons_results(method):
    for black, white, cell in product(BOARDS, BOARDS, (0, 9, 62, 63)):
        plain, compiled = position_with(black, white), position_with(black, white)
        assert engine.runner(method, Boards, True)(compiled, cell) == method(Boards(plain), cell)
        assert compiled == plain


@pytest.mark.parametrize(
    ("cell", "refusal"),
    [
        (0, r"self.black = ~self.white\): a bit board is from 0 to 2\*\*64 - 1"),
        (1, r"self.black <<= 8\): a bit board is from 0"),
        (2, r"self.layers\[0\] = cell - 3\): a bit board is from 0"),
        (3, r"self.counts\[0\] = self.black\): only a bit board holds 64 cells"),
        (4, r">> 100\): this number needs over 64 bits"),
    ],
)
def test_a_number_that_does_not_fit_is_refused_at_its_line(cell, refusal):
    with pytest.raises(NotPortable, match=refusal):
        engine.runner(Boards.too_big, Boards, True)(position_with(FULL, FULL), cell)


def narrow(cell):
    return bit(cell)


def wide(cell):
    return bit(cell) & FULL


def test_only_a_kernel_that_can_reach_a_wide_number_pays_for_them():
    assert runner(wide, True)(63) == runner(shifted, True)(2**63, 0) == 2**63
    with pytest.raises(NotPortable, match="over 64 bits"):
        runner(narrow, True)(63)


def inverted(words):
    return ~words[0] & FULL


def distinct(words):
    return len({words[0], FULL})


@pytest.mark.parametrize(
    ("function", "word", "advice"),
    [(inverted, np.uint64, "NumPy's `uint64` wraps"), (distinct, np.int64, "use a list")],
)
def test_what_cannot_be_exact_is_refused_when_it_is_compiled(function, word, advice):
    with pytest.raises(NotPortable, match=advice):
        runner(function, True)(np.ones(1, word))
