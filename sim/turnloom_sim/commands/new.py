"""`sim new`: write a working starter."""

import keyword
import re
from importlib.util import find_spec
from pathlib import Path
from string import Template
from typing import Annotated, Literal

import typer

import turnloom
from turnloom import UsageError
from turnloom.errors import quote
from turnloom.registry import registry

_STARTERS = Path(__file__).parent / "starters"
_NEXT = {
    "bot": "sim check $game --bot $name/$name.py:$Name\nsim tournament $game --bot $name/$name.py:$Name --bot random",
    "game": "pip install --editable ./$name\nsim check $name\nsim tournament $name --bot ismcts --bot random",
}


def new(
    kind: Annotated[Literal["bot", "game"], typer.Argument(metavar="bot|game")],
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Default: my_bot, my_game.")] = None,
    game: Annotated[str | None, typer.Option(metavar="NAME", help="For a bot: the game that it plays.")] = None,
) -> None:
    """Write a working, tested bot or game into a new folder."""
    name = (name or f"my_{kind}").strip().lower().replace("-", "_")
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name) or keyword.iskeyword(name):
        raise UsageError(f"{quote(name)} cannot be a module's name: use letters, digits and _")
    if Path(name).exists() or find_spec(name) or name in registry().games():
        raise UsageError(f"there is already a file, module or game named {name}")
    played = turnloom.load(game or next(iter(registry().games()), "")).name if kind == "bot" else name
    words = {
        "name": name,
        "Name": name.title().replace("_", "") + kind.title() * (not name.endswith(kind)),
        "game": played,
    }
    Path(name).mkdir()
    for starter in sorted((_STARTERS / kind).glob("*.txt")):
        path = Path(name, starter.stem.replace("NAME", name))
        path.write_text(Template(starter.read_text(encoding="utf-8")).substitute(words), encoding="utf-8")
        print(f"Wrote {path}")
    print(
        "Next:",
        Template(_NEXT[kind]).substitute(words),
        f"python -m pytest {name}  # after pip install pytest",
        sep="\n",
    )
