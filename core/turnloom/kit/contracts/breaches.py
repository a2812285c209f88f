"""How a broken contract is told."""

import io
import pickle
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from turnloom.blame import place_of
from turnloom.errors import NotPortable, Outage, RulesError, TurnloomError, UsageError, describe
from turnloom.protocols import Action

BOT_CONTRACTS = ("legality", "repeatability")


class Breach(TurnloomError, AssertionError):
    """The first breach of a contract that was found."""


class _Broken(Exception):
    """Arguments: how, and a bot's traceback if it has one."""


def require(holds: object, otherwise: str, trace: str = "") -> None:
    if not holds:
        raise _Broken(otherwise, trace)


@contextmanager
def contract(name: str, seed: int, played: Sequence[Action] = ()) -> Iterator[None]:
    """Any exception within is a breach of this contract."""
    try:
        yield
    except Exception as error:
        if isinstance(error, UsageError | Outage) and name in BOT_CONTRACTS:
            raise
        moves = f", after {len(played)} moves, the last `{played[-1]}`" if played else ""
        said = str(error) if isinstance(error, NotPortable | RulesError) else describe(error) + place_of(error)
        cause, trace = error.args if isinstance(error, _Broken) else (said, "")
        raise Breach(f"{name}: {cause} (seed {seed}{moves})\n{trace}".rstrip()) from error


def image(value: object) -> bytes:
    """All that a value holds, whether or not `==` looks at it."""
    _ = getattr(value, "actions", None)  # in case it is cached when first used
    pickler = pickle.Pickler(file := io.BytesIO())
    pickler.fast = True  # no memo, so shared and copied parts look alike
    pickler.dump(value)
    return file.getvalue()
