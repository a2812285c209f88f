"""Master in plain words. The duel tells its rows with these too."""

from typing import Any, ClassVar

from codebreaker_master.notation import NAMES
from codebreaker_master.observation import Observation
from codebreaker_master.rules import DIGITS, Clue, Row, Rows
from turnloom.front import words
from turnloom.front.words import count

CLUES = (
    "After each guess, black counts the pegs of the right colour in the right place, and white the other pegs whose "
    "colour is among the secret's other pegs. Neither says which pegs."
)


class Words(words.Words):
    refusals: ClassVar = {
        "wrong-length": "That row has the wrong number of pegs.",
        "unknown-colour": "That row has a colour that is not in this game.",
        "last-row-incomplete": "The last row must have no holes.",
        "empty-row": "Place a peg first.",
    }

    def rules(self) -> str:
        pegs, colours, repeats = self.game.size
        limit = f", none more than {'once' if repeats == 1 else f'{repeats} times'}" * (repeats < pegs)
        return "\n".join([
            f"Find a secret row of {count(pegs, 'peg')} within {count(self.game.rows, 'row')} of guesses, "
            "and the fewer the better.",
            f"It is made of these colours{limit}: {palette(colours)}.",
            CLUES,
            f"Write a move as `guess` and a character for each peg: `guess {example(pegs, colours)}`. "
            "A guess may repeat colours. In all but the last, `.` leaves a hole.",
        ])  # fmt: skip

    def position(self, view: Observation) -> str:
        left = self.game.rows - len(view.rows)
        return "\n".join(
            [*tell_rows(view.rows), *[f"{count(left, 'row')} {'is' if left == 1 else 'are'} left."] * bool(view.turn)]
        )

    def move(self, view: Observation, action: Any) -> str:
        return f"guess {colours_of(action)}"

    def last_move(self, view: Observation) -> str:
        return tell_guess(*view.rows[-1])

    def ending(self, view: Observation) -> str:
        solved = view.outcome and view.outcome.winners
        return f"The secret was found in {count(len(view.rows), 'row')}." if solved else "The rows ran out."


def palette(colours: int) -> str:
    return ", ".join(f"{DIGITS[colour]} {NAMES[colour]}" for colour in range(1, colours + 1))


def example(pegs: int, colours: int) -> str:
    return "".join(DIGITS[1 + place % colours] for place in range(pegs))


def colours_of(row: Row) -> str:
    return ", ".join([NAMES[peg] for peg in row.pegs])


def tell_guess(guess: Row, clue: Clue) -> str:
    return f"guessed {colours_of(guess)}: {clue.black} black, {clue.white} white."


def tell_rows(rows: Rows) -> list[str]:
    return [
        f"Row {number}: {guess.text} ({colours_of(guess)}): {clue.black} black, {clue.white} white."
        for number, (guess, clue) in enumerate(rows, 1)
    ]
