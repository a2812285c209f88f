"""What someone at a real table can tell the assistant."""

import re
from typing import NamedTuple

from break_the_code import rules
from break_the_code.dealing import read_hand
from break_the_code.notation import ASKS, Ask, Hand, hand_text, read_card, spoken
from break_the_code.rules import CARD_OF, CARDS
from turnloom import UsageError
from turnloom.errors import quote

_NOTHING = ("none", "no", "nowhere")


class Mine(NamedTuple):
    hand: Hand

    def __str__(self) -> str:
        return f"your tiles: {hand_text(self.hand)}"


class Wrong(NamedTuple):
    hand: Hand

    def __str__(self) -> str:
        return f"your wrong guess: {hand_text(self.hand)}"


class Cards(NamedTuple):
    verb: str
    """`cards` for the whole table, `card` for those added to it, or `used` for those taken from it."""
    cards: tuple[int, ...]

    def __str__(self) -> str:
        heading = {"cards": "on the table", "card": "drawn", "used": "used"}[self.verb]
        return f"{heading}: {' '.join(CARDS[card] for card in self.cards)}"


class Heard(NamedTuple):
    ask: Ask
    answers: tuple[int | None, ...]
    """Of the others, in turn order after the user. None for one who did not answer."""

    def __str__(self) -> str:
        said = ["-" if each is None else _written(self.ask.question, each) for each in self.answers]
        return f"{self.ask.name}: {' '.join(said)}"


Entry = Mine | Wrong | Cards | Heard


def read_entry(text: str, players: int) -> Entry:
    match text.lower().replace(":", " ").split():
        case ["hand" | "tiles", *tiles]:
            return Mine(read_hand(" ".join(tiles), players))
        case ["wrong", *tiles]:
            return Wrong(read_hand(" ".join(tiles), players))
        case ["cards" | "card" | "used" as verb, *names] if names:
            cards = tuple(dict.fromkeys(map(read_card, " ".join(names).replace(",", " ").split())))
            if len(cards) > rules.CARDS_SHOWN:
                raise UsageError(f"the table holds {rules.CARDS_SHOWN} cards, not {len(cards)}")
            return Cards(verb, cards)
        case ["ask", card, *words] | [card, *words] if words:
            return _read_heard(card, words, players)
    raise UsageError(f"{quote(text)} is not an entry: begin with hand, cards, card, used, wrong, or a question")


def _read_heard(card: str, words: list[str], players: int) -> Heard:
    if short := re.fullmatch(r"where-([0-9])", card):
        ask = ASKS[int(short[1])]
    elif CARD_OF.count(read_card(card)) > 1:
        ask, words = Ask(f"{card} {words[0]}"), words[1:]
    else:
        ask = Ask(card)
    if players == 2 and ask.question <= rules.CONSECUTIVE:
        words = [",".join(words)] if words else []  # one answer, so spaces may part its places or runs
    if len(words) != players - 1:
        raise UsageError(
            f"{ask.name} needs {players - 1} answer(s), with - for a player who gave none, not {len(words)}"
        )
    return Heard(ask, tuple(None if word == "-" else _read_answer(ask, word.strip(",")) for word in words))


def _read_answer(ask: Ask, word: str) -> int:
    """Whichever answer is written this way."""
    question = ask.question
    if question <= rules.CONSECUTIVE:
        runs = [] if word in _NOTHING else re.split(r"[,+/]+", word)
        word = ("".join(sorted("".join(runs))) if question < rules.SAME_COLOUR else ",".join(sorted(runs))) or "none"
    word = {"true": "yes", "false": "no"}.get(word, word)
    for answer in range(64):
        if _written(question, answer) == word:
            return answer
    forms = ("places such as cd, or none", "runs such as ab,cde, or none", "a number up to 63", "yes or no")
    form = forms[(question >= rules.SAME_COLOUR) + (question > rules.CONSECUTIVE) + (question == rules.C_ABOVE_4)]
    raise UsageError(f"{quote(word)} is no answer to {ask.name}: write {form}")


def _written(question: int, answer: int) -> str:
    said = spoken(question, answer)
    if isinstance(said, bool):
        return "yes" if said else "no"
    return (",".join(said) if isinstance(said, list) else str(said)) or "none"
