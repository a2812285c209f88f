"""The board as HTML. Every peg carries its label, and every clue its numbers."""

from typing import Any

from codebreaker_master.notation import LABELS, NAMES
from codebreaker_master.observation import Observation
from codebreaker_master.state import State
from codebreaker_master.ui.controls import Controls
from turnloom.front.drawing import asset, templates

COLOURS = (
    ("", ""),
    ("#d92d33", "#ffffff"), ("#ffd52e", "#2a2100"), ("#2468e0", "#ffffff"), ("#ff8c1a", "#2b1500"),
    ("#8b3fd1", "#ffffff"), ("#17863f", "#ffffff"), ("#84502a", "#ffffff"), ("#17171b", "#ffffff"),
    ("#aab0b8", "#16191d"), ("#ff9ccb", "#3a0a21"),
)  # fmt: skip
"""Each peg's colour, and its label's."""
STYLE = asset(__package__, "board.css") + "".join(
    f".peg.c{number}{{--peg:{colour};--label:{label}}}" for number, (colour, label) in enumerate(COLOURS) if number
)
EDITOR_HELP = """After each row, black counts the right colours in the right place, and white those in a wrong place.
Tap a hole, then a colour. Tap a placed peg twice to remove it.
Tap a peg of a played row to copy its colour, or the row's number to copy all of it.
Keys: the digits for colours, Backspace and Enter."""
HELP = f"Find the secret row. A guess may repeat colours, and all but the last may leave holes.\n{EDITOR_HELP}"
PEG_WORDS: dict[str, Any] = {"labels": LABELS, "names": NAMES}
"""What `pegs.html` needs."""


def html(view: Observation, controls: Controls | None = None, secrets: State | None = None) -> str:
    solved = view.outcome and view.outcome.winners
    secret = secrets.deal.secret if secrets else view.rows[-1][0] if solved else None
    page = templates(__package__).get_template("board.html")
    return page.render(PEG_WORDS, view=view, size=view.game.size, secret=secret, editor=view.turn and controls)
