"""Advice for someone who plays in the app or at a table. The duel's assistant builds on this."""

from collections.abc import Sequence
from typing import Any

from codebreaker_master.assistant.entries import Colours, Palette, Played, read_entry, spelled
from codebreaker_master.bots.books import BOOKS
from codebreaker_master.bots.strategies import Searching, searching
from codebreaker_master.notation import LABELS, NAMES, Guess, labelled
from codebreaker_master.rules import DIGITS, Clue, Row, Rows, Size, every_clue
from codebreaker_master.search.nodes import node_at
from turnloom import UsageError
from turnloom.kit.features import AssistantReport

_SHOWN = 6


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
        return (
            f"Enter each row, then its black and white pegs: {example} 1 0\nColours: {key}\n"
            "If your set has others, name them all first: colours white black red ..."
        )

    def read(self, text: str) -> object:
        entry = read_entry(text, self.size.pegs, self.size.colours)
        if isinstance(entry, Played) and entry.words.count(".") > (self.size.pegs - 1 if self.holes else 0):
            raise UsageError(f"the row {spelled(entry.words)} does not fit: it has too many holes")
        return entry

    def strategy(self, entries: Sequence[object]) -> Searching:
        return searching(self.size, self.rows, "best", BOOKS.get(self.size))

    def advise(self, entries: Sequence[object]) -> AssistantReport:
        palette, numbered = Palette(entries, self.size.colours), dict[int, tuple[Row, Clue]]()
        for number, entry in enumerate(entries, 1):
            if isinstance(entry, Played):
                numbered[number] = Guess([palette.pegs[word] for word in entry.words]), entry.clue
            elif not isinstance(entry, Colours):  # any other kind of entry begins a new round
                numbered = {}
        rows = tuple(numbered.values())
        here = node_at(self.size, rows)
        count = len(here.secrets)
        if not count:
            return self._contradiction(numbered)
        some = [here.secret(index * count // min(count, _SHOWN)) for index in range(min(count, _SHOWN))]
        data: dict[str, Any] = {"remaining": count, "secrets": [row.text for row in some], "next": None}
        data |= {"colours": {DIGITS[peg]: name for peg, name in palette.own_names.items()}}
        if any(clue.black == self.size.pegs for _, clue in rows):
            return AssistantReport(data, [f"Solved: the secret is {_shown(some[0], palette)}."])
        heading = "1 secret remains:" if count == 1 else f"{count:,} secrets remain{', such as' * (count > _SHOWN)}:"
        lines = [heading, *[f"  {_shown(row, palette)}" for row in some]]
        if len(rows) >= self.rows:
            return AssistantReport(data, [*lines, "No rows are left."])
        guess, exact = self.strategy(entries).choose(rows)
        could_win = len(here.after(guess, Clue(self.size.pegs, 0)).secrets)
        notes = [f"it wins 1 time in {count:,}" if could_win else "it cannot win, but tells most"] if count > 1 else []
        notes += ["chosen from a sample of rows"] if not exact else []
        lines.append(f"Best next row: {_shown(guess, palette)}" + (f"  ({'; '.join(notes)})" if notes else ""))
        return AssistantReport(data | {"next": guess.text, "exact": exact}, lines)

    def _contradiction(self, numbered: dict[int, tuple[Row, Clue]]) -> AssistantReport:
        suspects, lines = {}, ["No secret fits all of these clues."]
        for number, (guess, _) in numbered.items():
            others: Rows = tuple(each for key, each in numbered.items() if key != number)
            rest = node_at(self.size, others)
            if clues := [clue for clue in every_clue(self.size.pegs) if len(rest.after(guess, clue).secrets)]:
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
        return AssistantReport(data, lines, possible=False)


def _shown(row: Row, palette: Palette) -> str:
    """In the user's own words."""
    if not palette.own_names:
        return f"{row.text}  {labelled(row)}"
    usual = DIGITS if all(len(name) == 1 for name in palette.own_names.values()) else NAMES
    return spelled([palette.own_names.get(peg, usual[peg]) for peg in row.pegs])
