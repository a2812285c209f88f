"""A move with what came of it."""

from collections.abc import Sequence
from typing import NamedTuple

from break_the_code.notation import Ask, Guess, Move, spoken
from turnloom.engine import Entry
from turnloom.protocols import Data

SILENT = -1


class Event(NamedTuple):
    seat: int
    move: Move
    answers: tuple[int, ...] = ()
    """To a question, by seat, as `rules.answer` gives them; SILENT for a seat that does not answer."""
    correct: bool = False

    def result(self) -> Data:
        if isinstance(self.move, Ask):
            question = self.move.question
            return {
                "answers": {
                    str(seat): spoken(question, each) for seat, each in enumerate(self.answers) if each != SILENT
                }
            }
        return {"correct": self.correct} if isinstance(self.move, Guess) else {}


Events = tuple[Event, ...]


def events_of(past: Sequence[Entry], ties: Sequence[int]) -> Events:
    """Those since the last tie."""
    return tuple([Event(seat, move, *report) for seat, move, report, _ in past[ties[-1] if ties else 0 :]])
