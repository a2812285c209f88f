"""An `IntEnum` means the same compiled as in plain Python, with its members' attributes."""

from enum import IntEnum

import numpy as np
import pytest

from turnloom.portable import runner
from turnloom.portable.reach import describe_constant


class Size(IntEnum):
    SMALL, LARGE = 1, 5

    @property
    def weight(self):
        return self / 2


class Disc(IntEnum):
    NONE, BLACK, WHITE = range(3)

    @property
    def size(self):
        return Size.SMALL if self else Size.LARGE

    @property
    def is_dark(self):
        return self == Disc.BLACK

    @property
    def rays(self):
        return tuple(tuple(Disc)[:length] for length in range(self + 2))


LISTED, PAIR = [Disc.WHITE, Disc.NONE, Disc.WHITE], (Disc.WHITE, Disc.NONE, Disc.BLACK)


def as_numbers(number, array):
    disc = Disc(number)
    indexed = array[disc], (4, 5, 6)[disc], [7, 8, 9][disc], len(array[:disc]), len(range(disc)), len([0] * disc)
    compared = (
        disc < Disc.WHITE,
        disc == 1,
        disc is Disc.BLACK,
        not disc,
        bool(disc),
        max(disc, 1),
        min(disc, Disc.BLACK),
    )
    converted = int(disc), float(disc), disc * 0.5, -disc, 1 << disc, divmod(disc, 2), disc if number else -1
    return indexed, compared, converted, (disc in (1, 2), disc in array, disc in LISTED, disc in PAIR, number in Size)


def with_attributes(number, _):
    disc = Disc(number)
    simple = disc.size.weight, disc.is_dark, disc.value, LISTED[disc].size, PAIR[disc].size, Disc["WHITE"].size
    nested = [len(ray) for ray in disc.rays], sum(each.size for ray in disc.rays for each in ray), bool(disc.rays)
    return simple, nested, [each.size for each in Disc], len(Size), max(Disc, key=lambda each: each.size * disc)


def add_from(disc, discs):
    discs.append(disc)
    if disc:
        add_from(Disc(disc - 1), discs)


def filled_by_a_helper(number, _):
    numbers = []
    discs: list[Disc] = []
    add_from(Disc(number), numbers)
    add_from(Disc(number), discs)
    return numbers, [disc.size for disc in discs]


def size_of(number):
    return Size(number)


@pytest.mark.slow
@pytest.mark.parametrize("function", [as_numbers, with_attributes, filled_by_a_helper])
def test_members_mean_the_same_compiled(function):
    for number in range(3):
        assert runner(function, True)(number, np.arange(1, 5)) == function(number, np.arange(1, 5))


@pytest.mark.parametrize("number", [0, 3, 6])
def test_a_number_that_is_no_member_raises(number):
    with pytest.raises(ValueError, match="Size"):
        runner(size_of, True)(number)


def test_an_edit_to_an_attribute_of_an_attribute_changes_the_fingerprint():
    def disc_weighing(weight):
        size = IntEnum("Size", "SMALL")
        size.weight = property(lambda _: weight)
        disc = IntEnum("Disc", "BLACK")
        disc.size = property(lambda _: size.SMALL)
        return disc

    assert describe_constant(disc_weighing(1)) == describe_constant(disc_weighing(1))
    assert describe_constant(disc_weighing(1)) != describe_constant(disc_weighing(2))
