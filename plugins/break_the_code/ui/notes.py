"""The cards in words, and what has been heard, by seat and place."""

from typing import NamedTuple

from break_the_code import rules
from break_the_code.events import SILENT
from break_the_code.notation import PLACES, Ask, spoken
from break_the_code.observation import Observation
from break_the_code.rules import CARDS

AIM = """Find the hidden tiles: your opponent's, or with three or four players those in the centre.
Each number from 0 to 9 comes in black (b) and white (w), but both 5s are green (g).
Tiles stand in rising order, black before white."""
QUESTIONS = dict(
    zip(
        CARDS,
        (
            "Where is each 0?", "Where is each 1, or each 2?", "Where is each 3, or each 4?", "Where is each 5?",
            "Where is each 6, or each 7?", "Where is each 8, or each 9?", "Which neighbours share a colour?",
            "Which neighbours rise by one?", "How many are odd?", "How many are even?", "How many are black?",
            "How many are white?", "Sum of the black tiles?", "Sum of the white tiles?", "How many pairs?",
            "Sum of all tiles?", "Sum of the left three?", "Sum of the right three?", "Sum of the inner tiles?",
            "Highest minus lowest?", "Is tile c above 4?",
        ),
        strict=True,
    )
)  # fmt: skip


class Note(NamedTuple):
    question: str
    answer: str
    places: tuple[str, ...]
    """The runs of places that the answer is about, such as `("ab", "de")`."""
    mark: str
    """What to write across each run."""


def notes(view: Observation) -> dict[int, list[Note]]:
    """Every seat's answers in this round, oldest first."""
    sheet: dict[int, list[Note]] = {seat: [] for seat in range(view.game.players)}
    for _, move, answers, _ in view.events:
        for seat, answer in enumerate(answers):
            if isinstance(move, Ask) and answer != SILENT:
                sheet[seat].append(note_of(move, answer, PLACES[: view.options.hand_size]))
    return sheet


def question_of(ask: Ask) -> str:
    return f"Where is each {ask.question}?" if ask.question < rules.SAME_COLOUR else QUESTIONS[ask.card]


def note_of(ask: Ask, answer: int, places: str) -> Note:
    question, said = ask.question, spoken(ask.question, answer)
    if question < rules.SAME_COLOUR:
        return Note(question_of(ask), ", ".join(said) or "none", tuple(said), str(question))
    if question <= rules.CONSECUTIVE:
        mark = "alike" if question == rules.SAME_COLOUR else "+1"
        return Note(QUESTIONS[ask.card], ", ".join(said) or "none", tuple(said), mark)
    if question == rules.C_ABOVE_4:
        return Note(QUESTIONS[ask.card], "yes" if said else "no", ("c",), "5-9" if said else "0-4")
    spans = {rules.SUM_LEFT: places[:3], rules.SUM_RIGHT: places[-3:], rules.SUM_CENTRE: places[1:-1]}
    return Note(QUESTIONS[ask.card], str(said), (spans.get(question, places),), str(said))
