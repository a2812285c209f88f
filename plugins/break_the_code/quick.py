"""Replaying long logs. No answer bears on which moves are legal, so none is worked out."""

from functools import lru_cache

from break_the_code import rules
from break_the_code.game import BreakTheCode
from break_the_code.notation import Ask, Guess, Move, parse
from break_the_code.observation import refusal
from break_the_code.state import outcome_of
from turnloom import NotationError, Record, SetupError
from turnloom.replays import Ending


def quick_replay(game: BreakTheCode, record: Record) -> Ending | None:
    try:
        deal, moves = game.deal(record.seed, record.setup), list(map(_exactly, record.moves))
    except (NotationError, SetupError):
        return None
    layout, players, moves_left = deal.layout, game.players, game.options.max_turns
    cards, size = list(layout.deck), len(layout.hands[0])
    end = seat = out = right = 0
    for move in moves:
        if end or refusal(move, cards[: rules.CARDS_SHOWN], right, size):
            return None
        if type(move) is Ask:
            cards.remove(rules.CARD_OF[move.question])
        elif type(move) is Guess:
            out, right = rules.after_guess(players, seat, move.hand == layout.target(seat), out, right)
        moves_left -= 1
        end, seat = rules.after_move(players, seat, out, right, len(cards), moves_left)
    if end == rules.TIE and game.options.rematch:
        return None
    return Ending(deal.digest, outcome_of(players, right, end) if end else None)


@lru_cache(maxsize=2**15)
def _exactly(text: str) -> Move:
    if str(move := parse(text)) != text:
        raise NotationError(text)
    return move
