"""The duel's two moves."""

from functools import cache, lru_cache
from typing import Any

from codebreaker_duel.rules import CODE, CODES, PEGS, SIZE, code_at
from codebreaker_master import Guess, Row
from codebreaker_master.notation import guess_of, read_move
from codebreaker_master.rules import pegs_of


class Code(Row):
    """The action of setting the code, such as `Code([1, 2, 3, 4, 5])`."""

    __slots__ = ()

    def __str__(self) -> str:
        return f"code {self.text}"


UNSEEN = Code([0] * SIZE.pegs)
"""How a code stands in the breaker's history until its round ends."""


class _Codes(tuple[Code, ...]):
    def __contains__(self, code: object) -> bool:
        return type(code) is Code and not code_refusal(code)


def code_refusal(code: Code) -> str | None:
    return SIZE.refusal(code, holes=False) or ("repeated-colour" if SIZE.repeats_too_often(code.pegs) else None)


@cache
def codes() -> tuple[Code, ...]:
    return _Codes(row_of(CODE + code_at(place)) for place in range(CODES))


@lru_cache(maxsize=2**16)
def row_of(move: int) -> Any:
    return Code(pegs_of(move - CODE, PEGS)) if move >= CODE else guess_of(move, PEGS)


@lru_cache(maxsize=2**16)
def parse(text: str) -> Row:
    return read_move(text, {"code": Code, "guess": Guess})
