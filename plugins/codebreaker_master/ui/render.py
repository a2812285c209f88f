"""The board as HTML. Every peg carries its label, and every clue its numbers."""

from codebreaker_master.notation import LABELS, NAMES
from codebreaker_master.observation import Observation
from codebreaker_master.rules import Row, Rows, Size
from codebreaker_master.state import State
from codebreaker_master.ui.controls import Controls, RowEditor
from turnloom.front.drawing import asset, fragment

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
_SECRET, _ROW, _DOCK = (
    fragment(__package__, "pegs.html", name, labels=LABELS, names=NAMES) for name in ("secret_row", "row", "dock")
)
_ROWS_SHOWN = 12
"""At least. Later rows appear as they are reached."""


def html(view: Observation, controls: Controls | None = None, secrets: State | None = None) -> str:
    size, solved, editor = view.game.size, view.outcome and view.outcome.winners, controls if view.turn else None
    secret = secrets.deal.secret if secrets else view.rows[-1][0] if solved else None
    rule = "no colour twice" if size.repeats == 1 else f"up to {size.repeats} of a colour"
    labels = f"Row {len(view.rows) + 1} of {view.game.rows}", "Check row", f"{rule} in the secret"
    return peg_game(size, view.game.rows, view.rows, secret, bool(view.turn), editor, labels)


def peg_game(
    size: Size,
    count: int,
    rows: Rows,
    secret: Row | None,
    playing: bool,
    editor: RowEditor | None,
    labels: tuple[str, ...],
) -> str:
    """The board, and the editor with its `labels`: a title, the button's name and a note. The duel uses it too."""
    played = [_ROW(size.pegs, number, *row, False, bool(editor and playing)) for number, row in enumerate(rows)]
    later = range(len(rows), min(count, max(_ROWS_SHOWN, len(rows) + 1)))
    empty = [_ROW(size.pegs, number, None, None, playing and number == len(rows), False) for number in later]
    board = "".join([_SECRET(size.pegs, secret, bool(secret) and not playing), *played, *empty])
    dock = _DOCK(size, tuple(editor.pegs), editor.hole, *labels) if editor else ""
    return f'<div class="peg-game"><div class="pegboard" style="--pegs: {size.pegs}">\n{board}</div>\n{dock}</div>'
