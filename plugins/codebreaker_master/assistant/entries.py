"""What someone at a real table can tell the assistant: a row with its clue, or the colours of their set."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from codebreaker_master.notation import NAMES, WORDS, labelled
from codebreaker_master.rules import DIGITS, HOLE, Clue, Row
from turnloom import UsageError
from turnloom.errors import quote

_OTHER_COLOURS = ("0", "white", "cyan", "magenta", "violet", "turquoise", "teal", "lime", "gold", "silver", "beige")
_DIGITS_OR_LABELS = re.compile("|".join(map(re.escape, sorted([*WORDS, *_OTHER_COLOURS], key=len, reverse=True))))

# Black pegs are bulls, and white ones cows. In 1A2B the B is the cows; in 1B2C and 1B2W it is the bulls or blacks.
_BLACK, _WHITE = r"(?:blacks?|bulls?|reds?|exact|b)", r"(?:whites?|cows?|near|w|c)"
_AND = r"(?:[\s,;/+]|and)*"
_CLUES = (
    r"(?P<black>\d)\s*a\s*(?P<white>\d)\s*b",
    r"(?P<white>\d)\s*b\s*(?P<black>\d)\s*a",
    r"(?P<black>\d)a",
    rf"{_WHITE}[\s:=]*(?P<white>\d){_AND}{_BLACK}[\s:=]*(?P<black>\d)",
    rf"(?P<black>\d)\s*{_BLACK}?{_AND}(?P<white>\d)\s*{_WHITE}",
    rf"(?P<white>\d)\s*{_WHITE}{_AND}(?P<black>\d)\s*{_BLACK}",
    rf"{_BLACK}[\s:=]*(?P<black>\d){_AND}{_WHITE}[\s:=]*(?P<white>\d)",
    rf"\+?(?P<black>\d)\s*{_BLACK}?[\s,;/:.|+\N{{EN DASH}}-]*(?P<white>\d)",
    rf"(?P<black>\d)\s*{_BLACK}",
    rf"(?P<white>\d)\s*{_WHITE}",
    r"(?P<pins>[bwxo●○+-]+)",
    r"none|nothing",
)
_ENTRIES = [re.compile(rf"(?P<row>.+?)(?:[\s,:=(\[>→]|->)+(?:{clue})[)\]]?\.?") for clue in _CLUES]


class Played(NamedTuple):
    """A row in the user's own words, and its clue."""

    words: tuple[str, ...]
    clue: Clue
    row: Row | None
    """If all its words are the game's own."""

    def __str__(self) -> str:
        row = f"{self.row}  {labelled(self.row)}" if self.row else spelled(self.words)
        return f"{row}  {self.clue.black} black, {self.clue.white} white"


class Colours(NamedTuple):
    names: tuple[str, ...]

    def __str__(self) -> str:
        return f"your colours: {' '.join(self.names)}"


def spelled(words: Sequence[str]) -> str:
    return ("" if max(map(len, words)) == 1 else " ").join(word.upper() if len(word) < 3 else word for word in words)


def read_entry(text: str, pegs: int, colours: int) -> Played | Colours:
    """Raises UsageError."""
    verb, *names = text.lower().replace(",", " ").replace(":", " ").split() or [""]
    if verb in ("colours", "colors"):
        if len(set(names)) != len(names) or len(names) != colours:
            raise UsageError(f"name each of the {colours} colours once, not {quote(' '.join(names))}")
        return Colours(tuple(names))
    typed = " ".join(text.lower().split()).removeprefix("guess ")
    readings = [(_words(found["row"], pegs), _clue(found)) for entry in _ENTRIES if (found := entry.fullmatch(typed))]
    if not readings:
        raise UsageError(f"{quote(text)} is not a row followed by two numbers, black and white")
    words, clue = min(readings, key=lambda reading: abs(len(reading[0]) - pegs))
    if len(words) != pegs:
        raise UsageError(f"the row {quote(' '.join(words))} does not fit: it needs {pegs} pegs")
    if sum(clue) > pegs:
        raise UsageError(f"a clue has at most {pegs} pegs, not {clue.black} black and {clue.white} white")
    usual = [WORDS.get(word, colours + 1) for word in words]
    return Played(words, clue, Row(usual) if max(usual) <= colours else None)


def _words(row: str, pegs: int) -> tuple[str, ...]:
    """A word of the user's own stays whole; or, if it is the whole row, stands for one colour to a letter."""
    tokens, words = row.replace(",", " ").replace("-", " ").split(), list[str]()
    for token in tokens:
        parts = _DIGITS_OR_LABELS.findall(token)
        words += [token] if len(tokens) == pegs or "".join(parts) != token else parts
    return tuple(tokens[0] if len(words) != pegs and [pegs] == list(map(len, tokens)) else words)


def _clue(found: re.Match[str]) -> Clue:
    parts = found.groupdict()
    if pins := parts.get("pins"):
        black = sum(pin in "bx●+" for pin in pins)
        return Clue(black, 0 if pins == "-" else len(pins) - black)
    return Clue(int(parts.get("black", 0)), int(parts.get("white", 0)))


class Palette:
    """The user's word for each of the game's colours, from what they declared or else from the rows so far."""

    def __init__(self, entries: Sequence[object], colours: int) -> None:
        declared = [entry.names for entry in entries if isinstance(entry, Colours)]
        typed: dict[str, int] = {}  # the entry that each word first came in
        for number, entry in enumerate(entries, 1):
            typed |= {word: number for word in entry.words if word not in typed} if isinstance(entry, Played) else {}
        self.own_names = dict(enumerate(declared[-1], 1)) if declared else {}
        """By colour, where the user's word is not the game's."""
        self.pegs = {word: peg for word, peg in WORDS.items() if peg <= colours and not declared}
        self.pegs |= {word: peg for peg, word in self.own_names.items()} | {DIGITS[HOLE]: HOLE}
        # A colour that the game lacks stands for one that the user has not named, the last first.
        spare = [] if declared else sorted(set(range(1, colours + 1)).difference(map(self.pegs.get, typed)))
        for word in typed:
            name = NAMES[WORDS[word]] if word in WORDS and len(word) > 1 else word
            if name not in self.pegs:
                if not (spare and name in (*NAMES, *_OTHER_COLOURS)):
                    advice = "-o colours=N gives more, and the entry `colours NAME NAME ...` names your own"
                    raise UsageError(
                        f"entry {typed[word]}: {quote(name)} is not one of the {colours} colours: {advice}"
                    )
                self.pegs[name] = spare.pop()
                self.own_names[self.pegs[name]] = name
            self.pegs[word] = self.pegs[name]
