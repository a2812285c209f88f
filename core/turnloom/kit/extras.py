"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager

from turnloom.errors import MissingLibrary


@contextmanager
def needing(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        # Turnloom is installed, so pip adds only the extra's libraries.
        raise MissingLibrary(f'this needs {error.name}: run pip install "turnloom[{extra}]"') from None
