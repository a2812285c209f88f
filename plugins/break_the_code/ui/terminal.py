"""The screens, the cards and the answers in a terminal."""

from rich.console import Group
from rich.text import Text

from break_the_code.notation import PLACES, TILE_NAMES, Ask, Guess, Hand, Move, parse
from break_the_code.observation import ASKS_OF, Observation
from break_the_code.state import State
from break_the_code.ui.notes import AIM, QUESTIONS, notes
from break_the_code.ui.words import news
from turnloom import NotationError
from turnloom.front.words import seat_name

USAGE = f"""{AIM}
  C, or sum-all        ask a card, by its letter or its name
  B 2                  ask a card that offers two numbers
  0b 1w 5g 7b 9w       guess
  pass                 in the final round only"""

_LETTERS = "ABCDEF"
_STYLES = {"b": "bold #ffffff on #1b1c21", "w": "bold #1b1c21 on #ffffff", "g": "bold #ffffff on #168443"}


def text(view: Observation, secrets: State | None = None) -> Group:
    lines = [Text(" " * 10 + "".join(f" {place}   " for place in PLACES[: view.options.hand_size]), "dim")]
    if view.game.players > 2:
        lines.append(_screen("Centre", secrets.layout.centre if secrets else None, view.options.hand_size))
    for seat, heard in notes(view).items():
        hand = secrets.layout.hands[seat] if secrets else view.hand if seat == view.player else None
        remark = (" (you)" if seat == view.player else "") + (" (out)" if seat in view.eliminated else "")
        lines.append(_screen(seat_name(seat), hand, view.options.hand_size) + remark)
        lines += [Text.assemble(f"{'':10}{note.question} ", (note.answer, "bold")) for note in heard]
    lines += map(Text, news(secrets or view, view.options.hand_size)[-6:])
    if view.turn and not view.final_round:
        lines.append(Text(f"\nCards ({len(view.unseen_cards)} more in the deck):"))
        lines += [
            Text.assemble((f"  {letter}  ", "bold"), f"{QUESTIONS[card]:34}", (card, "dim"))
            for letter, card in zip(_LETTERS, view.cards, strict=False)
        ]
    return Group(*lines)


def read(view: Observation, typed: str) -> Move:
    first, *rest = typed.lower().removeprefix("ask ").split() or [""]
    if first in ("guess", "pass"):
        return parse(typed)
    if first[:1].isdigit():
        return Guess(typed)
    if first[:1] in _LETTERS[: len(view.table)].lower() and (len(first) == 1 or first[1:].isdigit()):
        asks, number = ASKS_OF[view.table[_LETTERS.index(first[0].upper())]], " ".join([first[1:], *rest]).strip()
        if len(asks) > 1 and not number:
            raise NotationError(
                f"name the number too: {' or '.join(f'{first.upper()} {ask.question}' for ask in asks)}"
            )
        return Ask(f"{asks[0].card} {number}")
    return Ask(" ".join([first, *rest]))


def _screen(title: str, hand: Hand | None, size: int) -> Text:
    names = [TILE_NAMES[tile] for tile in hand] if hand else ["??"] * size
    tiles = [Text(f" {name} ", _STYLES.get(name[1], "#cfe0ff on #2e4e94")) for name in names]
    return Text(f"{title:10}") + Text(" ").join(tiles)
