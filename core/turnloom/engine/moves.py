"""Named moves with arguments, and the rules that say when each is legal."""

from annotationlib import Format, ForwardRef, get_annotations
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import IntEnum
from inspect import getattr_static
from itertools import product
from string import Formatter
from typing import Annotated, Any, NamedTuple, overload

from turnloom.agents import signature_of
from turnloom.engine.arrays import is_enum
from turnloom.engine.enums import GeneratedEnum
from turnloom.engine.fields import ALL, OWNER, Field
from turnloom.errors import UsageError, quote

Seat = Annotated[int, "seat"]
"""The type of a move's argument that is any seat. Notation writes seat 0 as `p1`."""
WRONG_PHASE = "wrong-phase"


class Between(NamedTuple):
    lowest: int
    highest: int | str


def between(lowest: int, highest: int | str) -> Between:
    """Give a move's argument the numbers from `lowest` to `highest`, both included. `highest` may name an option."""
    return Between(lowest, highest)


@overload
def move[F: Callable[..., None]](function: F, /) -> F: ...
@overload
def move[F: Callable[..., None]](
    notation: str = "", /, *, phase: Any = None, secret: bool = False, **arguments: Any
) -> Callable[[F], F]: ...
def move(notation: Any = "", /, *, phase: Any = None, secret: bool = False, **arguments: Any) -> Any:
    """Make a position's method a move. It is legal if `can_NAME` and each of its rules say so.

    An argument's values are its annotation's: an `IntEnum`, `bool` or `Seat`. A keyword of its name may give them
    instead: a `range`, `between(...)`, a list, or the name of a pile from which the mover picks a card. `notation` is
    like `"move {piece} to {cell}"`, and by default the name and then the arguments. With `phase`, the move is legal
    only while the field `phase` is that value, or one of those. Other seats never see a `secret` move's arguments.
    """
    if callable(notation):
        return move()(notation)

    def declare(function: Any) -> Any:
        function.declared_move = notation, phase, secret, arguments
        return function

    return declare


def rule[F: Callable[..., Any]](*moves: Callable[..., None]) -> Callable[[F], F]:
    """Make a position's method a test that these moves must pass. It takes whichever of their arguments it names.

    Its name is the reason for a refusal, and its docstring is what a player is told.
    """
    if not moves or not all(hasattr(each, "declared_move") for each in moves):
        raise UsageError("a rule names the moves above it that it tests, as in @engine.rule(play)")

    def declare(function: Any) -> Any:
        function.tested_moves = [each.__name__ for each in moves]
        return function

    return declare


class Argument(NamedTuple):
    name: str
    values: Sequence[Any] | Between
    pile: str = ""
    """The field from which the mover picks the argument, if any."""
    is_seat: bool = False
    """A seat is one less than its player's number, which is what `values` gives."""

    def values_for(self, sizes: Mapping[str, int]) -> Sequence[Any]:
        """Return the argument's values, given `players` and the options."""
        if not isinstance(self.values, Between):
            return self.values
        lowest, highest = self.values
        return range(lowest - self.is_seat, sizes[str(highest)] + 1 - self.is_seat)

    def notation_of(self, value: Any) -> str:
        if isinstance(value, IntEnum):
            is_symbol = isinstance(value, GeneratedEnum) or len(value.name) <= 2
            return value.name if is_symbol else value.name.lower().replace("_", "-")
        return f"p{value + 1}" if self.is_seat else ("no", "yes")[value] if type(value) is bool else str(value)


class Test(NamedTuple):
    """One test of a move's legality: a method, and the arguments that it takes."""

    method: str
    arguments: tuple[str, ...]
    reason: str
    sentence: str | None


class MoveKind(NamedTuple):
    """One method that is marked as a move."""

    method: str
    notation: str
    arguments: tuple[Argument, ...]
    phases: tuple[Any, ...]
    tests: tuple[Test, ...]
    is_secret: bool

    @property
    def name(self) -> str:
        return self.method.strip("_")

    @property
    def form(self) -> str:
        """The notation, with each argument's name in capitals."""
        return self.notation.format_map({each.name: each.name.upper() for each in self.arguments})

    def every_choice(self, sizes: Mapping[str, int]) -> Iterator[tuple[Any, ...]]:
        """Give the arguments of each move of this kind, in the order of their numbers."""
        return product(*[argument.values_for(sizes) for argument in self.arguments])

    def notation_of(self, values: Sequence[Any] | None) -> str:
        """Return a move's notation; or with None, what is seen of a secret one."""
        texts = map(Argument.notation_of, self.arguments, values, strict=True) if values else "?" * len(self.arguments)
        return self.notation.format_map(dict(zip([each.name for each in self.arguments], texts, strict=True)))

    def steps(self) -> Iterator[Argument | Test]:
        """Give the arguments in order, with each test as soon as all that it takes are known."""
        waiting, known = list(self.tests), set[str]()
        for argument in (None, *self.arguments):
            if argument:
                known.add(argument.name)
                yield argument
            yield from [test for test in waiting if known.issuperset(test.arguments)]
            waiting = [test for test in waiting if not known.issuperset(test.arguments)]

    def refusal(self, position: Any, values: Sequence[Any]) -> str | None:
        """Return the reason for which this move is not legal, or None if it is."""
        given = dict(zip([each.name for each in self.arguments], values, strict=True))
        if self.phases and position.phase not in self.phases:
            return WRONG_PHASE
        for step in self.steps():
            if isinstance(step, Test):
                if not getattr(position, step.method)(*map(given.get, step.arguments)):
                    return step.reason
            elif step.pile:
                pile = getattr(position, step.pile)
                if given[step.name] not in (pile[position.mover] if isinstance(pile, tuple) else pile):
                    return f"not-in-{_hyphenated(step.pile)}"
        return None


def kinds_of(rules: type, fields: Mapping[str, Field]) -> tuple[MoveKind, ...]:
    """Return the named moves of a position's class, with a parent's first. Raises UsageError."""
    members = [item for each in reversed(rules.__mro__) for item in vars(each).items()]
    declared = {name: member for name, member in members if hasattr(member, "declared_move")}
    tests = {name: member for name, member in members if hasattr(member, "tested_moves")}
    kinds = []
    for name, function in declared.items():
        try:
            own = [each for each, test in tests.items() if name in test.tested_moves]
            kinds.append(_kind(rules, name, function, own, fields))
        except UsageError as error:
            raise UsageError(f"{rules.__name__}.{name}: {error}") from None
    return tuple(kinds)


def _kind(rules: type, method: str, function: Any, tests: list[str], fields: Mapping[str, Field]) -> MoveKind:
    notation, phase, is_secret, given = function.declared_move
    names, verb = _parameters(function), _hyphenated(method)
    if wrong := given.keys() - names:
        raise UsageError(f"@engine.move gives values for `{min(wrong)}`, which the method does not take")
    arguments = [
        _argument(name, given[name] if name in given else _annotation(function, name), fields) for name in names
    ]
    notation = notation or " ".join([verb, *[f"{{{name}}}" for name in names]])
    if {name for _, name, _, _ in Formatter().parse(notation) if name is not None} != set(names):
        raise UsageError(f"the notation {quote(notation)} must have each argument in braces, and nothing else")
    if phase is not None and ("phase" not in fields or fields["phase"].shape or not fields["phase"].is_open):
        raise UsageError("a move with a phase needs a field such as `phase = engine.public(Phase)`")
    can = f"can_{method.strip('_')}"
    reasons = {can: f"cannot-{verb}"} if callable(getattr(rules, can, None)) else {}
    checked = []
    for name, reason in (reasons | {name: _hyphenated(name) for name in tests}).items():
        taken = _parameters(test := getattr_static(rules, name))
        if wrong := set(taken) - set(names):
            raise UsageError(f"`{name}` takes `{min(wrong)}`, which is none of the move's arguments")
        checked.append(
            Test(name, taken, reason, " ".join(test.__doc__.split()) if test.__doc__ and name != can else None)
        )
    phases = () if phase is None else tuple(phase) if isinstance(phase, tuple | list) else (phase,)
    return MoveKind(method, notation, tuple(arguments), phases, tuple(checked), is_secret)


def _argument(name: str, values: Any, fields: Mapping[str, Field]) -> Argument:
    if isinstance(values, str):
        pile = fields.get(values)
        if not (pile and pile.seen_by in (ALL, OWNER) and pile.shape[:-1] in ((), ("players",))):
            raise UsageError(f"`{name}` is picked from {quote(values)}, which is no pile that the mover sees")
        if len(pile.kind) != max(pile.kind) - min(pile.kind) + 1:
            raise UsageError(f"the cards of `{values}` must be numbered without gaps")
        return Argument(name, sorted(pile.kind), values)
    if values == Seat:
        return Argument(name, Between(1, "players"), is_seat=True)
    if values is bool or is_enum(values):
        return Argument(name, (False, True) if values is bool else list(values))
    if isinstance(values, Between):
        return Argument(name, values if isinstance(values.highest, str) else range(values.lowest, values.highest + 1))
    if isinstance(values, range | tuple | list) and values and all(isinstance(each, int) for each in values):
        return Argument(name, values if isinstance(values, range) else list(values))
    raise UsageError(
        f"say which values `{name}` may have: annotate it as an IntEnum, bool or engine.Seat, or write "
        f"@engine.move({name}=range(...))"
    )


def _annotation(function: Any, name: str) -> Any:
    """Return what one parameter's annotation names. The others may name what is imported only for a type checker."""
    annotation = get_annotations(function, format=Format.FORWARDREF).get(name)
    return (
        ForwardRef(annotation, owner=function).evaluate(format=Format.FORWARDREF)
        if type(annotation) is str
        else annotation
    )


def _parameters(function: Any) -> tuple[str, ...]:
    return tuple(signature_of(function).parameters)[1:]


def _hyphenated(name: str) -> str:
    return name.strip("_").replace("_", "-")
