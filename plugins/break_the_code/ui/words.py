"""Break the Code in plain words."""

from typing import Any, ClassVar

from break_the_code.events import SILENT, Event
from break_the_code.notation import PLACES, UNHEARD, Ask, Guess
from break_the_code.observation import Observation
from break_the_code.state import State
from break_the_code.ui.notes import AIM, note_of, question_of
from turnloom.front import words
from turnloom.front.words import count, seat_name

_COLOURS = {"b": "black", "w": "white", "g": "green"}


class Words(words.Words):
    refusals: ClassVar = {
        "card-not-on-table": "That card is not on the table.",
        "final-round": "In the final round you may only guess, or pass.",
        "pass-not-allowed": "You may pass only in the final round.",
        "wrong-length": "That guess has the wrong number of tiles.",
        "impossible-hand": "No hand has those tiles: each comes once, and both 5s are green.",
    }
    endings: ClassVar = {
        "solved": "The code was broken.",
        "tie": "The code was broken by more than one player in the same round.",
        "all-out": "Everyone guessed wrong.",
        "out-of-cards": "The question cards ran out.",
        "turn-limit": "The turns ran out.",
    }

    def rules(self) -> str:
        players, size = self.game.players, self.game.options.hand_size
        target = "the other player's tiles" if players == 2 else f"the {size} tiles in the centre, which nobody sees"
        who, example = "Every player" if players == 4 else "Each other player", "0b 1w 5g 7b 9w"[: 3 * size - 1]
        return "\n".join([
            f"Break the Code, for {players} players. Each holds {size} of twenty tiles, and must find {target}.",
            *AIM.splitlines()[1:],
            f"Their places are called {', '.join(PLACES[:size])}, from the left.",
            f"On your turn, ask a card on the table, or guess. {who} "
            "answers truly about their own tiles, and the card is replaced from the deck.",
            "A wrong guess " + ("costs your turn." if players == 2 else "puts you out."),
            "After a right guess comes the final round: those later in the order may guess or pass, and any who is "
            + ("right forces a rematch." if self.game.options.rematch else "right shares the win."),
            "If the cards run out, nobody wins.",
            f"Write a move as `ask sum-all`, `ask where-1-2 2`, `guess {example}` or `pass`.",
        ])  # fmt: skip

    def position(self, view: Observation) -> str:
        lines = [f"Your tiles: {' '.join(view.tiles)}."] * bool(view.hand)
        lines += [f"{seat_name(event.seat)} {tell(event, view.options.hand_size, str)}" for event in view.events]
        if view.turn and view.final_round:
            lines.append("This is the final round: guess, or pass.")
        elif view.turn:
            lines.append(f"Questions on the table, with {count(len(view.unseen_cards), 'card')} in the deck:")
            lines += [f"{ask}: {question_of(ask)}" for ask in view.asks]
        return "\n".join(lines)

    def move(self, view: Observation, action: Any) -> str:
        if isinstance(action, Ask):
            return f"ask “{question_of(action)}”"
        return f"guess {named(action.tiles)}" if isinstance(action, Guess) else "pass"

    def last_move(self, view: Observation) -> str:
        seat, move, report, _ = view.past[-1]
        return tell(Event(seat, move, *report), view.options.hand_size)


def named(tiles: str) -> str:
    return ", ".join(f"{_COLOURS[tile[1]]} {tile[0]}" for tile in tiles.split())


def tell(event: Event, size: int, tiles: Any = named) -> str:
    """To follow the mover's name."""
    _, move, answers, correct = event
    if isinstance(move, Ask):
        heard = [(seat, note_of(move, each, PLACES[:size])) for seat, each in enumerate(answers) if each != SILENT]
        return (
            f"asked “{question_of(move)}” "
            + "; ".join(f"{seat_name(seat)}: {note.answer}" for seat, note in heard)
            + "."
        )
    if not isinstance(move, Guess):
        return "passed."
    verdict = "right" if correct else "wrong"
    return f"guessed {verdict}." if move == UNHEARD else f"guessed {tiles(move.tiles)}: {verdict}."


def news(view: Observation | State, size: int) -> list[str]:
    """The guesses so far, and the answers to the last question."""
    told = [f"Round {len(view.ties) + 1}, after a tie."] if view.ties else []
    events = view.events
    shown = [each for each in events if isinstance(each.move, Guess) or each is events[-1]]
    told += [f"{seat_name(event.seat)} {tell(event, size)}" for event in shown]
    return told + (["Final round: guess, or pass."] if view.turn and view.position.right else [])
