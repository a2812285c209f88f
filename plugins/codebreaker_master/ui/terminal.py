"""The board in a terminal. The duel draws its rows with these too."""

from rich.console import Group
from rich.text import Text

from codebreaker_master.notation import LABELS, Guess, read_pegs
from codebreaker_master.observation import Observation
from codebreaker_master.rules import DIGITS, Row, Rows
from codebreaker_master.state import State
from codebreaker_master.ui.render import COLOURS

ROW_USAGE = """Type a row as digits, labels or names: 1123, RE RE YE BL, or red red yellow blue.
Black counts the pegs that are right, and white those of a right colour in a wrong place."""
USAGE = f"Find the secret row.\n{ROW_USAGE}\nA dot leaves a hole, except in the last row."


def text(view: Observation, secrets: State | None = None) -> Group:
    size, lines = view.game.size, played(view.rows)
    if secrets:
        lines.append(Text("Secret: ") + pegs(secrets.deal.secret))
    elif view.turn:
        rule = f"{size.pegs} pegs; the secret has at most {size.repeats} of a colour."
        lines += [palette(size.colours), Text(f"Row {len(view.rows) + 1} of {view.game.rows}: {rule}")]
    return Group(*lines)


def read(view: Observation, typed: str) -> Row:
    return Guess(read_pegs(typed.lower().removeprefix("guess").replace("0", "a")))  # as on a keyboard, 0 is the tenth


def pegs(row: Row) -> Text:
    return Text(" ").join(map(_peg, row.pegs))


def played(rows: Rows) -> list[Text]:
    return [
        Text.assemble(f"{number:6}  ", pegs(guess), f"   {clue.black} black, {clue.white} white")
        for number, (guess, clue) in enumerate(rows, 1)
    ]


def palette(colours: int) -> Text:
    return Text("  ").join(Text(DIGITS[colour]) + _peg(colour) for colour in range(1, colours + 1))


def _peg(colour: int) -> Text:
    fill, label = COLOURS[colour]
    return Text(f" {LABELS[colour]} ", f"bold {label} on {fill}" if colour else "dim")
