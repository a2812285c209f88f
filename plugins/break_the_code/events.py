"""A move with what came of it."""

from typing import NamedTuple

from break_the_code.notation import Ask, Guess, Move, spoken
from turnloom import Step

SILENT = -1


class Event(NamedTuple):
    seat: int
    move: Move
    answers: tuple[int, ...] = ()
    """To a question, by seat, as `rules.answer` gives them; SILENT for a seat that does not answer."""
    correct: bool = False

    def step(self) -> Step:
        if isinstance(self.move, Ask):
            question = self.move.question
            heard = {str(seat): spoken(question, each) for seat, each in enumerate(self.answers) if each != SILENT}
            return Step(self.seat, self.move, {"answers": heard})
        return Step(self.seat, self.move, {"correct": self.correct} if isinstance(self.move, Guess) else {})


Events = tuple[Event, ...]
