"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager

from turnloom.errors import UsageError


class MissingExtra(UsageError, ImportError):
    pass


@contextmanager
def needing(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        command = f'pip install ".[{extra}]"'
        raise MissingExtra(f"this needs {error.name}: in Turnloom's folder, run {command}") from None
