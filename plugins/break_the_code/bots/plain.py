"""The likeliest target, found with neither NumPy nor Numba."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from break_the_code.events import SILENT
from break_the_code.notation import Ask, Guess, Hand
from break_the_code.observation import Observation
from break_the_code.rules import TILES, alike, answer

_ENOUGH_DEALS = 5000


def likeliest(view: Observation) -> tuple[Hand, bool]:
    """And whether it is certain, which is exact. Where deals are many, the hand is the likeliest in some of them."""
    unseen, players = [tile for tile in range(TILES) if tile not in view.hand], view.game.players
    hands = list(combinations(unseen, len(view.hand)))
    fitting = sorted((_fitting(view, seat, hands) for seat in range(players) if seat != view.player), key=len)
    own = [event for event in view.events if event.seat == view.player and isinstance(event.move, Guess)]
    wrong = {event.move.hand for event in own if isinstance(event.move, Guess) and not event.correct}
    found = Counter[Hand]()
    for deals, held in enumerate(_deals(fitting, 0)):
        target = alike(tuple([tile for tile in unseen if held >> tile & 1 == (players == 2)]))
        if target not in wrong:
            found[target] += 1
        if deals >= _ENOUGH_DEALS and len(found) > 1:
            break
    return found.most_common(1)[0][0], len(found) == 1


def _fitting(view: Observation, seat: int, hands: list[Hand]) -> list[int]:
    """As bit sets."""
    for _, move, answers, _ in view.events:
        if isinstance(move, Ask) and answers[seat] != SILENT:
            hands = [hand for hand in hands if answer(move.question, hand) == answers[seat]]
    return [sum(1 << tile for tile in hand) for hand in hands]


def _deals(fitting: list[list[int]], held: int) -> Iterator[int]:
    """The tiles that the other seats hold, for each way in which they can."""
    if not fitting:
        yield held
    for hand in fitting[0] if fitting else ():
        if not hand & held:
            yield from _deals(fitting[1:], held | hand)
