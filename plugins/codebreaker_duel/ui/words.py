"""The duel in plain words."""

from itertools import groupby
from typing import Any, ClassVar

from codebreaker_duel.notation import UNSEEN, Code
from codebreaker_duel.observation import Observation
from codebreaker_duel.rules import COLOURS, ROWS, TRACK, points_for
from codebreaker_master.ui.words import CLUES, colours_of, palette, tell_guess, tell_rows
from turnloom.front import words
from turnloom.front.words import count, seat_name

AIM = f"""Take turns to set a code of five different colours, and to break the other's.
Fewer rows earn more points, and the first to hole {TRACK} of the track wins."""
POINTS = "Points by the rows taken: {}; and 0 for a code that is not broken.".format(
    "; ".join(
        f"{points} for {rows[0]}-{rows[-1]}"
        for points, group in groupby(range(1, ROWS + 1), points_for)
        for rows in [list(group)]
    )
)


class Words(words.Words):
    refusals: ClassVar = {
        "wrong-phase": "The maker sets a code, and the breaker guesses.",
        "wrong-length": "A row has five pegs.",
        "unknown-colour": "Each of the five pegs must be one of the eight colours.",
        "repeated-colour": "A code's colours must all differ.",
    }

    def rules(self) -> str:
        return "\n".join([
            f"The CodeBreaker duel is for two. {AIM}",
            f"The colours are {palette(COLOURS)}. The breaker has {ROWS} rows, and may repeat colours.",
            CLUES,
            POINTS,
            f"After {count(self.game.options.max_rounds, 'round')} nobody wins.",
            "Write a move as `code 12345` when you are the maker, and `guess 11223` when you are the breaker.",
        ])  # fmt: skip

    def position(self, view: Observation) -> str:
        lines = [f"{seat_name(seat)} is at hole {hole} of {TRACK}." for seat, hole in enumerate(view.holes)]
        if view.turn:
            lines.append(
                f"In this round {seat_name(view.maker)} makes the code, and {seat_name(1 - view.maker)} breaks it."
            )
            lines += [f"Your code is {view.code.text}."] if view.code and view.code != UNSEEN else []
            row = len(view.rows) + 1
            lines += (
                [*tell_rows(view.rows), f"Row {row} of {ROWS} is next, for {points_for(row)} points."]
                if view.code
                else []
            )
        return "\n".join(lines)

    def move(self, view: Observation, action: Any) -> str:
        return f"{'set' if type(action) is Code else 'guess'} {colours_of(action)}"

    def last_move(self, view: Observation) -> str:
        _, move, report, _ = view.past[-1]
        if type(move) is Code:
            return "set a code." if move == UNSEEN else f"set the code {colours_of(move)}."
        clue, points = report
        ended = "" if points is None else f" That earns {points} points." if points else " The rows ran out."
        return tell_guess(move, clue) + ended

    def ending(self, view: Observation) -> str:
        how = "The end of the track was reached" if max(view.holes) == TRACK else "The last round was played"
        return f"{how}, with the players at holes {view.holes[0]} and {view.holes[1]}."
