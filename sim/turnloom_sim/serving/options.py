"""The command-line options that servers share. It imports no server library."""

import re
from collections.abc import Sequence
from typing import Annotated

import typer

from turnloom import UsageError
from turnloom.errors import quote

Port = Annotated[int, typer.Option(min=0, max=65_535, metavar="P", help="0 takes a free one.")]
Host = Annotated[str, typer.Option(metavar="ADDRESS", help="Beyond this machine, put TLS in front.")]
Workers = Annotated[int, typer.Option(min=1, max=64, metavar="N", help="Processes.")]
Origins = Annotated[
    list[str] | None,
    typer.Option("--allow-origin", metavar="URL", help="A site whose pages may call this server. Default: none."),
]
DATABASE_HELP = "sqlite:///FILE or postgresql://USER@HOST/NAME. Default: SQLite in your data folder."


def read_origins(typed: Sequence[str] | None, option: str = "--allow-origin") -> list[str]:
    """Return sites as a browser writes them: with no path, and no port that is the scheme's own."""
    origins = [each.strip().lower().removesuffix("/") for each in typed or ()]
    for origin in origins:
        if not re.fullmatch(r"\*|[a-z][a-z+.-]*://[\w.:\[\]-]+", origin, re.ASCII):
            raise UsageError(f"write {option} as https://HOST or https://HOST:PORT, not {quote(origin)}")
    return [each.removesuffix(":443" if each.startswith("https:") else ":80") for each in origins]
