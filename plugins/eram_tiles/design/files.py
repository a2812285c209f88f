"""Reading a designer's files."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson

from turnloom import UsageError

MAX_CHARACTERS = 2**20
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){20}""")
"""tomllib's memory grows with the square of a key's parts."""


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Say in which file, or part of one, an error arose."""
    try:
        yield
    except (ValueError, OSError) as error:
        raise UsageError(f"{place}: {getattr(error, 'strerror', None) or error}") from None


def read_text(path: Path) -> str:
    # Stray bytes are harmless in a comment, and are refused by the parser anywhere else.
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise UsageError(f"it is longer than the limit of {MAX_CHARACTERS:,} characters")
    if "\0" in text:
        raise UsageError("it is not UTF-8 text: save it as UTF-8")
    return text


def read_json(path: Path) -> Any:
    try:
        return orjson.loads(read_text(path))
    except orjson.JSONDecodeError as error:
        raise UsageError(f"not JSON at line {error.lineno}, column {error.colno}: {error.msg}") from None


def parse_toml(text: str) -> dict[str, Any]:
    if _LONG_KEY.search(text):
        raise UsageError("a key has more than 20 dotted parts")
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"not TOML: {error}") from None
