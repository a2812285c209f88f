"""Advice for someone who plays in the app or at a table. The duel's assistant builds on this."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from codebreaker_master.bots.books import BOOKS
from codebreaker_master.bots.strategies import Searching, searching
from codebreaker_master.notation import LABELS, NAMES, Guess, labelled, read_pegs
from codebreaker_master.observation import Rows
from codebreaker_master.rules import DIGITS, Clue, Row, Size, every_clue
from codebreaker_master.search.positions import position
from turnloom import UsageError
from turnloom.errors import quote
from turnloom.features import Counsel

_ENTRY = re.compile(
    r"(?:guess\s)?(.+?)[\s,:=]+(\d)\s*(?:b|blacks?)?[\s,/]*(\d)\s*(?:w|whites?)?", re.ASCII | re.IGNORECASE
)
_SHOWN = 6


class Entry(NamedTuple):
    guess: Row
    clue: Clue

    def __str__(self) -> str:
        return f"{self.guess.text}  {labelled(self.guess)}  {self.clue.black} black, {self.clue.white} white"


class Assistant:
    holes = True

    def __init__(self, game: Any) -> None:
        self.size: Size = game.size
        self.rows: int = game.rows

    @property
    def usage(self) -> str:
        pegs, colours, _ = self.size
        example = "".join(DIGITS[1 + place // 2 % colours] for place in range(pegs))
        key = ", ".join(f"{DIGITS[peg]} {LABELS[peg]} {NAMES[peg]}" for peg in range(1, colours + 1))
        return f"Enter each row, then its black and white pegs: {example} 1 0\nColours: {key}"

    def read(self, text: str) -> object:
        found = _ENTRY.fullmatch(text.strip())
        if not found:
            raise UsageError(f"{quote(text)} is not a row followed by two numbers, black and white")
        guess, clue = Guess(read_pegs(found[1])), Clue(int(found[2]), int(found[3]))
        if self.size.refusal(guess, holes=self.holes) or not guess.highest:
            needs = f"{self.size.pegs} pegs of the colours 1-{DIGITS[self.size.colours]}"
            raise UsageError(f"the row {guess.text} does not fit: it needs {needs}")
        if sum(clue) > self.size.pegs:
            raise UsageError(f"a clue has at most {self.size.pegs} pegs, not {clue.black} black and {clue.white} white")
        return Entry(guess, clue)

    def strategy(self, entries: Sequence[object]) -> Searching:
        return searching(self.size, self.rows, "best", BOOKS.get(self.size))

    def advise(self, entries: Sequence[object]) -> Counsel:
        numbered: dict[int, Entry] = {}
        for number, entry in enumerate(entries, 1):
            # Any other kind of entry begins a new round.
            numbered = numbered | {number: entry} if isinstance(entry, Entry) else {}
        rows = tuple(numbered.values())
        here = position(self.size, rows)
        count = len(here.secrets)
        if not count:
            return self._contradiction(numbered)
        some = [here.secret(index * count // min(count, _SHOWN)) for index in range(min(count, _SHOWN))]
        data: dict[str, Any] = {"remaining": count, "secrets": [row.text for row in some], "next": None}
        if any(clue.black == self.size.pegs for _, clue in rows):
            return Counsel(data, [f"Solved: the secret is {_spelt(some[0])}."])
        heading = "1 secret remains:" if count == 1 else f"{count:,} secrets remain{', such as' * (count > _SHOWN)}:"
        lines = [heading, *[f"  {_spelt(row)}" for row in some]]
        if len(rows) >= self.rows:
            return Counsel(data, [*lines, "No rows are left."])
        guess, exact = self.strategy(entries).choose(rows)
        could_win = len(here.after(guess, Clue(self.size.pegs, 0)).secrets)
        notes = [f"it wins 1 time in {count:,}" if could_win else "it cannot win, but tells most"] * (count > 1)
        notes += ["chosen from a sample of rows"] * (not exact)
        lines.append(f"Best next row: {_spelt(guess)}" + (f"  ({'; '.join(notes)})" if notes else ""))
        return Counsel(data | {"next": guess.text, "exact": exact}, lines)

    def _contradiction(self, numbered: dict[int, Entry]) -> Counsel:
        suspects, lines = {}, ["No secret fits all of these clues."]
        for number, entry in numbered.items():
            others: Rows = tuple(each for key, each in numbered.items() if key != number)
            rest = position(self.size, others)
            if clues := [clue for clue in every_clue(self.size.pegs) if len(rest.after(entry.guess, clue).secrets)]:
                suspects[number] = clues
                fitting = ", ".join(f"{black} {white}" for black, white in clues)
                lines.append(f"  Entry {number} could be the mistake. These clues would fit its row: {fitting}")
        if not suspects:
            lines.append("  No single entry explains it: at least two are wrong, or the options are not this game's.")
        data = {
            "remaining": 0,
            "secrets": [],
            "next": None,
            "suspects": list(suspects),
            "would_fit": suspects,
        }
        return Counsel(data, lines, possible=False)


def _spelt(row: Row) -> str:
    return f"{row.text}  {labelled(row)}"
