"""Advice for the breaker in a duel played elsewhere."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from codebreaker_duel.bots.books import book_for
from codebreaker_duel.rules import ROWS, SIZE, TRACK
from codebreaker_master import assistant
from codebreaker_master.bots.strategies import Searching, searching
from turnloom import UsageError


class Hole(NamedTuple):
    number: int

    def __str__(self) -> str:
        return f"a new round, from hole {self.number}"


class Assistant(assistant.Assistant):
    holes = False

    @property
    def usage(self) -> str:
        return f"{super().usage}\nBegin each later round with where you stand on the track: hole 12"

    def read(self, text: str) -> object:
        found = re.fullmatch(r"\s*hole\s+([0-9]{1,3})\s*", text, re.IGNORECASE)
        if found and int(found[1]) >= TRACK:
            raise UsageError(f"a player who is still breaking stands at a hole from 0 to {TRACK - 1}")
        return Hole(int(found[1])) if found else super().read(text)

    def strategy(self, entries: Sequence[object]) -> Searching:
        holes = [0, *[entry.number for entry in entries if isinstance(entry, Hole)]]
        return searching(SIZE, ROWS, "best", book_for(holes[-1]))
