"""Guesses that must be equally good, as a new order of the places and the colours turns one into the other."""

from functools import lru_cache
from itertools import permutations
from typing import Any, NamedTuple, Self

import numpy as np

from codebreaker_master.rules import HOLE, Size, pegs_of
from codebreaker_master.search.choosing import colours_in, list_rows
from codebreaker_master.search.kernels import Costs, Numbers
from turnloom.portable import portable, runner

_FREE = -1


class Symmetries(NamedTuple):
    """The reorderings that leave every guess so far as it is. The first of them changes nothing."""

    size: Size
    orders: tuple[tuple[tuple[int, ...], tuple[int, ...]], ...]
    """Each is an order of the places, and what each colour turns into. One that was never guessed is free."""

    @classmethod
    def of(cls, size: Size) -> Self:
        colours = (HOLE, *[_FREE] * size.colours)
        return cls(size, tuple((places, colours) for places in permutations(range(size.pegs))))

    def after(self, guess: int) -> Symmetries:
        if len(self.orders) == 1 and _FREE not in self.orders[0][1]:
            return self
        pegs, kept = pegs_of(guess, self.size.pegs), []
        for places, known in self.orders:
            colours = list(known)
            for peg, place in zip(pegs, places, strict=True):
                if colours[pegs[place]] == _FREE and peg not in colours:
                    colours[pegs[place]] = peg
                if colours[pegs[place]] != peg:
                    break
            else:
                kept.append((places, tuple(colours)))
        return Symmetries(self.size, tuple(kept))

    def guesses(self, secrets: Numbers, holes: bool) -> Numbers:
        """The lowest of each family. Even without `holes`, a hole stands for every colour that no secret has."""
        return _lowest_of_each(self, colours_in(secrets), holes)


@lru_cache(maxsize=4096)
def _lowest_of_each(symmetries: Symmetries, present: int, holes: bool) -> Numbers:
    places, colours = zip(*symmetries.orders, strict=True)
    possible = [colour for colour in range(1, symmetries.size.colours + 1) if present >> colour & 1]
    fresh = tuple(colour for colour in possible if colours[0][colour] == _FREE)
    holes = holes or len(possible) < symmetries.size.colours
    fixed = (*[HOLE] * holes, *[colour for colour in possible if colour not in fresh])
    rows = list_rows(symmetries.size.pegs, fixed, fresh)[int(holes) :]  # the first would be all holes
    if len(places) == 1:
        return rows
    return rows.compress(
        runner(_are_lowest, True)(rows, *[np.array(each, np.int64) for each in (places, colours, fresh)])
    )


@portable
def _are_lowest(rows: Numbers, places: Costs, colours: Costs, fresh: Costs) -> Any:
    lowest, turned, pegs = np.ones(len(rows), np.bool_), np.empty(colours.shape[1], np.int64), places.shape[1]
    for index in range(len(rows)):
        for order in range(1, len(places)):
            for colour in range(len(turned)):
                turned[colour] = colours[order, colour]
            image = used = 0
            for place in places[order]:
                colour = rows[index] >> 4 * (pegs - 1 - place) & 15
                if turned[colour] == _FREE:
                    turned[colour] = fresh[used]
                    used += 1
                image = image << 4 | turned[colour]
            if image < rows[index]:
                lowest[index] = False
                break
    return lowest
