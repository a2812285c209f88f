"""The board and the score track in a terminal."""

from rich.console import Group
from rich.text import Text

from codebreaker_duel.notation import UNSEEN, Code
from codebreaker_duel.observation import Observation
from codebreaker_duel.rules import ROWS, SIZE, TRACK, points_for
from codebreaker_duel.state import State
from codebreaker_duel.ui.words import AIM, POINTS
from codebreaker_master import Guess, Row
from codebreaker_master.notation import read_pegs
from codebreaker_master.ui.terminal import ROW_USAGE, palette, pegs, played
from turnloom.front.words import seat_name

USAGE = f"{AIM}\n{POINTS}\n{ROW_USAGE}"


def text(view: Observation, secrets: State | None = None) -> Group:
    lines = played(view.rounds[-1].rows if view.rounds and not view.rows else view.rows)
    if view.rounds and not view.rows:
        maker, last, _, points = view.rounds[-1]
        lines.append(Text.assemble("Code:   ", pegs(last), f"   {points} points for {seat_name(1 - maker)}"))
    if (code := (secrets or view).code) and code != UNSEEN:
        lines.append(Text("Code:   ") + pegs(code))
    for seat, hole in enumerate(view.holes):
        lines.append(
            Text.assemble(f"{seat_name(seat)} ", ("#" * hole, "yellow"), ("." * (TRACK - hole), "dim"), f" {hole}")
        )
    if view.actions:
        row = len(view.rows) + 1
        task = (
            f"Row {row} of {ROWS}, worth {points_for(row)} points."
            if view.code
            else "Set a code of five different colours."
        )
        lines += [palette(SIZE.colours), Text(task)]
    return Group(*lines)


def read(view: Observation, typed: str) -> Row:
    return (Guess if view.code else Code)(read_pegs(typed.lower().removeprefix("guess").removeprefix("code")))
