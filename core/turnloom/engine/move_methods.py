"""Writes `is_legal`, `apply` and `list_moves` for a position that has named moves, as its author could have.

The kinds of move are numbered one after another. Within a kind, the arguments are the digits of the number, with the
last varying fastest.
"""

import linecache
from collections import namedtuple
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from typing import Any

from turnloom.engine.fields import Field
from turnloom.engine.moves import Argument, Between, MoveKind, Test
from turnloom.engine.schema import size_field
from turnloom.portable import Buffer, portable
from turnloom.portable.reach import fingerprint

Lines = Iterator[str]


def methods_for(name: str, kinds: Sequence[MoveKind], fields: Mapping[str, Field]) -> dict[str, Any]:
    """Return the methods, and the constant `move_kinds`, that a class of this name gets from its named moves."""
    writer = _Writer(kinds, fields)
    methods = writer.is_legal, writer.apply, writer.list_moves, writer.unpack, writer._count_offers, writer._offer
    source = "".join(f"{line}\n" for method in methods for line in method())
    file = f"<the moves of {name}, {fingerprint(source)[:6]}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec"), writer.scope)
    indexes: Any = namedtuple("MoveKinds", [kind.method for kind in kinds], rename=True)  # type: ignore[misc]
    return {method.__name__: writer.scope[method.__name__] for method in methods} | {
        "move_kinds": indexes(*range(len(kinds)))
    }


@portable(allocates=False)
def _inserted(moves: Buffer, count: int, move: int) -> int:
    """Put a move among the first `count`, which are in order, unless it is there. Return the new count."""
    place = count
    while place and moves[place - 1] > move:
        place -= 1
    if place and moves[place - 1] == move:
        return count
    for later in range(count, place, -1):
        moves[later] = moves[later - 1]
    moves[place] = move
    return count + 1


class _Writer:
    """Each of the first six methods gives the lines of the position's method of that name."""

    def __init__(self, kinds: Sequence[MoveKind], fields: Mapping[str, Field]) -> None:
        self._kinds, self._fields = kinds, fields
        self.scope: dict[str, Any] = {"__name__": __name__, "_inserted": _inserted}

    def is_legal(self) -> Lines:
        yield "def is_legal(self, move):"
        for kind in self._kinds:
            yield from self._decoding(kind)
            tests = [*self._phase(kind), *filter(None, [self._test(kind, step) for step in kind.steps()])]
            yield f"        return {' and '.join(tests) or 'True'}"
        yield "    return False"

    def apply(self) -> Lines:
        yield "def apply(self, move):"
        for kind in self._kinds:
            yield from self._decoding(kind)
            yield f"        self.{kind.method}({', '.join(self._value(kind, each.name) for each in kind.arguments)})"
            yield "        return"

    def unpack(self) -> Lines:
        yield "def unpack(self, move):"
        # It gives the index of a move's kind, and then its arguments as numbers, with 0 for any that it lacks.
        width = max(len(kind.arguments) for kind in self._kinds)
        for index, kind in enumerate(self._kinds):
            yield from self._decoding(kind)
            values = [f"{self._value(kind, each.name)} + 0" for each in kind.arguments]
            yield f"        return {index}, {', '.join([*values, *['0'] * (width - len(values))])}"
        yield "    raise ValueError('there is no move of that number')"

    def list_moves(self) -> Lines:
        yield "def list_moves(self, moves):"
        yield "    count = 0"
        for kind in self._kinds:
            heads = [f"if {test}:" for test in self._phase(kind)]
            for step in kind.steps():
                if isinstance(step, Test):
                    heads.append(f"if {self._test(kind, step)}:")
                elif step.pile:
                    heads.append(f"for {self._value(kind, step.name)} in {self._pile(step)}:")
                else:
                    digit = self._digit(kind, step)
                    heads.append(f"for {digit} in range({self._count(step)}):\n{self._reading(kind, step, digit)}")
            for depth, head in enumerate(heads, 1):
                yield "    " * depth + head.replace("\n", "\n" + "    " * (depth + 1))
            number, indent = self._number(kind), "    " * (len(heads) + 1)
            is_ordered = not any(argument.pile for argument in kind.arguments)
            yield (
                f"{indent}moves[count] = {number}; count += 1"
                if is_ordered
                else f"{indent}count = _inserted(moves, count, {number})"
            )
        yield "    return count"

    # An *offer* is a move that may be legal, as far as the phase and the piles show. Playouts draw among them.

    def _count_offers(self) -> Lines:
        yield "def _count_offers(self):"
        yield f"    return {' + '.join(map(self._offers, self._kinds))}"

    def _offer(self) -> Lines:
        yield "def _offer(self, index):"
        for kind in self._kinds:
            yield f"    offers = {self._offers(kind)}"
            yield "    if index < offers:"
            for argument in kind.arguments:
                digit, value = self._digit(kind, argument), self._value(kind, argument.name)
                is_last = argument is kind.arguments[-1]
                yield (
                    f"        {digit} = index"
                    if is_last
                    else f"        index, {digit} = divmod(index, {self._choices(argument)})"
                )
                picking = argument.pile and f"{value} = {self._pile(argument)}[{digit}]"
                yield f"        {picking or self._reading(kind, argument, digit)}"
            tests = [self._test(kind, step) for step in kind.steps() if isinstance(step, Test)]
            tests += [  # a card of which the pile has several copies must be no more likely than the others
                f"{self._pile(each)}.index({self._value(kind, each.name)}) == {self._digit(kind, each)}"
                for each in kind.arguments
                if each.pile
            ]
            yield f"        return {self._number(kind)} if {' and '.join(tests) or 'True'} else -1"
            yield "    index -= offers"
        yield "    return -1"

    def _offers(self, kind: MoveKind) -> str:
        count = " * ".join(map(self._choices, kind.arguments)) or "1"
        return f"({count} if {phase[0]} else 0)" if (phase := self._phase(kind)) else f"({count})"

    def _choices(self, argument: Argument) -> str:
        return f"len({self._pile(argument)})" if argument.pile else self._count(argument)

    # Numbers.

    def _decoding(self, kind: MoveKind) -> Lines:
        yield f"    if move < {self._start(kind)} + {self._size(kind.arguments)}:"
        for place, argument in enumerate(kind.arguments):
            digit = f"(move - {self._start(kind)}) // {self._size(kind.arguments[place + 1 :])}"
            yield f"        {self._reading(kind, argument, f'{digit} % {self._count(argument)}' if place else digit)}"

    def _number(self, kind: MoveKind) -> str:
        number = "0"
        for argument in kind.arguments:
            picked = argument.pile and f"{self._value(kind, argument.name)} - {int(argument.values[0])}"
            number = f"({number}) * {self._count(argument)} + {picked or self._digit(kind, argument)}"
        return f"{self._start(kind)} + {number}"

    def _start(self, kind: MoveKind) -> str:
        earlier = self._kinds[: self._kinds.index(kind)]
        return f"({' + '.join(self._size(each.arguments) for each in earlier) or 0})"

    def _size(self, arguments: Sequence[Argument]) -> str:
        return f"({reduce('{} * {}'.format, map(self._count, arguments), '1')})"

    def _count(self, argument: Argument) -> str:
        if isinstance(values := argument.values, Between):
            return f"max(0, self.{size_field(str(values.highest))} - {values.lowest - 1})"
        return str(len(values))

    # Arguments and tests.

    def _reading(self, kind: MoveKind, argument: Argument, digit: str) -> str:
        name, values = self._value(kind, argument.name), argument.values
        if isinstance(values, Between):
            return f"{name} = {values.lowest - argument.is_seat} + {digit}"
        if isinstance(values, range):
            return f"{name} = {values.start} + {values.step} * ({digit})"
        is_of_members = type(values[0]) not in (int, bool)
        return f"{name} = {self._constant(values if is_of_members else tuple(values))}[{digit}]"

    def _value(self, kind: MoveKind, name: str) -> str:
        return f"{kind.method}_{name}"

    def _digit(self, kind: MoveKind, argument: Argument) -> str:
        return f"{self._value(kind, argument.name)}_digit"

    def _pile(self, argument: Argument) -> str:
        return f"self.{argument.pile}{'[self.mover]' * (len(self._fields[argument.pile].shape) - 1)}"

    def _phase(self, kind: MoveKind) -> list[str]:
        return [f"({' or '.join(f'self.phase == {int(phase)}' for phase in kind.phases)})"] * bool(kind.phases)

    def _test(self, kind: MoveKind, step: Argument | Test) -> str:
        if isinstance(step, Test):
            return f"bool(self.{step.method}({', '.join(self._value(kind, name) for name in step.arguments)}))"
        return step.pile and f"{self._value(kind, step.name)} in {self._pile(step)}"

    def _constant(self, value: object) -> str:
        self.scope[name := f"_VALUES_{len(self.scope)}"] = value
        return name
