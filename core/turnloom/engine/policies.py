"""Bots that are a portable function of what their seat sees, and so can run compiled."""

import inspect
from array import array
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from random import Random
from typing import Any, ClassVar, overload

from turnloom.agents import signature_of
from turnloom.data import native
from turnloom.engine import loops
from turnloom.engine.fields import WORD_BYTES
from turnloom.engine.loops import RANDOM, Players
from turnloom.engine.positions import Position
from turnloom.engine.running import buffer, kernel, room_for_moves, rows_of, words_in
from turnloom.engine.views import View, view_of
from turnloom.errors import UsageError, quote
from turnloom.events import log
from turnloom.portable import JIT_DISABLED, Buffer, loading_compiler
from turnloom.portable.slices import check_slices
from turnloom.protocols import Action
from turnloom.rng import below, next_word, reseed

_MAX_BOUND = 2**31


class Policy:
    """The bot that `policy` makes of a function. Long runs call `choose` compiled, and never make one of these."""

    choose: ClassVar[Callable[..., int] | None]
    defaults: ClassVar[dict[str, float]] = {}
    within: ClassVar[Mapping[str, tuple[float, float]]] = {}
    memory: ClassVar[int] = 0

    def __init__(self, seed: int, **options: float) -> None:
        self.options = self.read_options(options)
        self._seed = seed
        self._seat: _Seat | None = None

    def __init_subclass__(cls) -> None:
        if "act" in vars(cls) and "choose" not in vars(cls):
            cls.choose = None  # it plays otherwise than its parent's function
        cls._function = cls.choose or cls._function

    def act(self, observation: Any) -> Action:
        position = getattr(observation, "position", None)
        if not isinstance(position, Position):
            raise UsageError("a policy needs a game that is written on turnloom.engine")
        self._seat = self._seat or _Seat(type(self), self.options, self._seed, position, observation.game.is_compiled)
        move = self._seat.move(position)
        action: Action = observation.game.action(move) if 0 <= move < position.move_limit else move
        return action

    @classmethod
    def read_options(cls, given: dict[str, Any]) -> tuple[float, ...]:
        """All of them, each of its default's type. Raises UsageError."""
        for name, value in given.items():
            kind = type(cls.defaults[name])
            if type(native(value)) not in (kind, int if kind is float else kind) or abs(value) > 2**53:
                raise UsageError(f"{name} must be like {cls.defaults[name]}, not {quote(value)}")
            low, high = cls.within.get(name, (value, value))
            if not low <= value <= high:
                raise UsageError(f"{name} must be from {low} to {high}, not {value}")
        return tuple([type(default)(given.get(name, default)) for name, default in cls.defaults.items()])

    @classmethod
    def preset(cls, name: str, about: str, **defaults: float) -> type[Policy]:
        """The same bot under another name, with other defaults. The two share their compiled code."""
        values = dict(zip(cls.defaults, cls.read_options(defaults), strict=True))
        return type(name, (cls,), {**_options(values), "__doc__": about, "__module__": cls.__module__})

    _function: ClassVar[Any]


class _Seat:
    """A policy's buffers, in one game that is played move by move."""

    def __init__(
        self, bot: type[Policy], options: tuple[float, ...], seed: int, position: Position, compiled: bool
    ) -> None:
        self._made_from, self._name = (bot, options, seed, position, compiled), bot.__name__
        compiled = compiled and not JIT_DISABLED  # it may have been pickled by a process that compiles
        self._plain = _handle(bot, options, type(position), False)
        self._compiled = compiled and _handle(bot, options, type(position), True)
        self._options, self._moves = buffer(options, compiled, "d"), buffer(room_for_moves(position), compiled)
        rng = buffer(4, False)
        reseed(rng, seed)
        self._kept = buffer(rng.tobytes() + bytes(WORD_BYTES * bot.memory), compiled)
        """The stream, and then the memory."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Copy only the buffers' contents, as a compiled policy's address is good in one process alone."""
        return _Seat, self._made_from, (array("q", bytes(self._kept)), array("q", bytes(self._moves)))

    def __setstate__(self, contents: tuple[Buffer, Buffer]) -> None:
        words_in(self._kept)[:], words_in(self._moves)[:] = contents

    def move(self, position: Position) -> int:
        if self._compiled:
            kept, choose = self._kept.copy(), kernel(loops.choose, type(position), True)
            move: int = choose(position.words.obj, self._compiled, kept[:4], self._options, self._moves, kept[4:])
            if move >= 0:  # or else it is run again plainly, which raises in the author's own words
                self._kept = kept
                return move
        kept, moves = words_in(self._kept), words_in(self._moves)
        move = loops.call_policy(self._plain, position, kept[:4], (), moves, kept[4:])
        if self._compiled and move >= 0:
            _report_fallback(self._name)
        return move


@cache
def _report_fallback(policy: str) -> None:
    log().warning("a policy failed when compiled, but not in plain Python, which then chose its move", policy=policy)


@overload
def policy(function: Callable[..., int], /) -> type[Policy]: ...
@overload
def policy(*, memory: int = 0, within: Any = None) -> Callable[[Callable[..., int]], type[Policy]]: ...
def policy(function: Any = None, /, *, memory: int = 0, within: Any = None) -> Any:
    """Make a bot of a portable function from a `View` and a random stream to a move's number.

    Its further parameters, whose defaults are numbers, are the bot's options. `memory` is the length of `view.memory`.
    `within` maps an option's name to the lowest and highest values that may be given for it.
    """
    if function is None:
        return lambda function: policy(function, memory=memory, within=within)  # type: ignore[call-overload]
    options = list(signature_of(function).parameters.values())[2:]
    if function.__code__.co_argcount < 2 or any(type(each.default) not in (int, float, bool) for each in options):
        raise TypeError(f"{function.__name__} must take a view, an rng, and then only options that default to numbers")
    members = {
        "choose": staticmethod(function),
        **_options({each.name: each.default for each in options}),
        "within": within or {},
        "memory": memory,
        "__doc__": function.__doc__,
        "__module__": function.__module__,
    }
    return type(function.__name__, (Policy,), members)


def _options(defaults: dict[str, float]) -> dict[str, Any]:
    """The members of a class whose constructor takes these."""
    given = {"seed": inspect.Parameter.empty, **defaults}.items()
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    parameters = [inspect.Parameter(name, kind, default=default) for name, default in given]
    return {"defaults": defaults, "__signature__": inspect.Signature(parameters)}


class RandomAgent(Policy):
    """Uniform over the legal moves, in any game."""

    def __init__(self, seed: int) -> None:
        self.rng = array("q", [0] * 4)
        reseed(self.rng, seed)

    @staticmethod
    def choose(view: View, rng: Buffer) -> int:
        return view.random_move(rng)

    def act(self, observation: Any) -> Action:
        actions: Sequence[Action] = observation.actions
        if len(actions) > _MAX_BOUND:
            return Random(next_word(self.rng) << 32 | next_word(self.rng)).choice(actions)
        return actions[below(self.rng, len(actions))]


Chooser = tuple[type[Policy], dict[str, Any]] | int
"""A policy with its options; or one of the stand-ins in `loops`."""


def chooser_of(bot: type[Policy], options: dict[str, Any]) -> Chooser:
    return RANDOM if bot.choose is RandomAgent.choose else (bot, options)  # the loops have that one inline


def is_policy(bot: object) -> bool:
    return isinstance(bot, type) and issubclass(bot, Policy) and bot.choose is not None


def seat_policies(choosers: Sequence[Chooser], like: Position, compiled: bool, answers: Any = None) -> Players:
    """Seat a chooser in each place of positions like this one. The streams are still to be set. Raises NotPortable."""
    rules, policies = type(like), [each for each in choosers if not isinstance(each, int)]
    width, memory = (
        max(sizes, default=0) for sizes in ([len(p.defaults) for p, _ in policies], [p.memory for p, _ in policies])
    )
    handles, options = [], []
    for chooser in choosers:
        values = () if isinstance(chooser, int) else chooser[0].read_options(chooser[1])
        handles.append(chooser if isinstance(chooser, int) else _handle(chooser[0], values, rules, compiled))
        options.append([*values, *[0] * (width - len(values))])
    seats = len(choosers)
    return Players(
        buffer(handles, True) if compiled else handles,
        rows_of([4] * seats, compiled),
        rows_of(options, compiled, "d"),
        rows_of([memory] * seats, compiled),
        rows_of([room_for_moves(like) if policies else 0] * seats, compiled),
        buffer(0, compiled) if answers is None else answers,
    )


@cache
def _check_policy(choose: Callable[..., int]) -> None:
    check_slices([choose], {"memory": 1, "scratch": 1}, {})


def _handle(bot: type[Policy], options: tuple[float, ...], rules: type[Position], compiled: bool) -> Any:
    choose = bot._function
    _check_policy(choose)
    if not compiled:
        return lambda view, rng: choose(
            view_of(view._position, view.player, view._moves, view.memory[: bot.memory]), rng, *options
        )
    with loading_compiler():
        from turnloom.engine.compiler import policy_address
    return policy_address(choose, tuple(map(type, options)), bot.memory, rules)  # type: ignore[arg-type]
