"""What the searches for a whole strategy share: a guess's parts, a bound on their cost, and the strategy's form."""

from functools import cache
from typing import Any

from codebreaker_master.rules import pegs_of, row_text
from codebreaker_master.search.choosing import split
from codebreaker_master.search.criteria import Criterion, clue_kinds
from codebreaker_master.search.kernels import Numbers

Tree = list[Any]
"""A guess's text; then, if there are any, the next trees by clue, as two digits."""


def tree_of(guess: int, pegs: int, following: dict[str, Tree]) -> Tree:
    text = row_text(tuple(pegs_of(guess, pegs)))
    return [text, following] if following else [text]


def parts_of(secrets: Numbers, pegs: int, guess: int) -> dict[str, Numbers]:
    """The secrets that the guess does not find, by clue."""
    ordered, starts = split(secrets, pegs, guess)
    at = starts[: 10 * pegs + 1].tolist()
    return {_CLUES[code]: ordered[at[code] : at[code + 1]] for code in range(10 * pegs) if at[code] < at[code + 1]}


_CLUES = [f"{code:02}" for code in range(100)]


@cache
def lower_bound(goal: Criterion, pegs: int, count: int, row: int) -> int:
    """No strategy for so many secrets costs less, as a guess finds one secret and leaves only so many parts."""
    cost, room = 0, 1
    while count > 0:
        cost += min(count, room) * goal.price(row)
        count, room, row = count - room, room * (clue_kinds(pegs) - 1), row + 1
    return cost
