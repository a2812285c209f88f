"""Advice for someone at a real table. The user is seat 0 here, and the others follow in turn order."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from break_the_code.assistant.entries import Cards, Entry, Heard, Mine, Wrong, read_entry
from break_the_code.deduction import Fact, Guessed, Knowledge, Said, knowledge
from break_the_code.game import BreakTheCode
from break_the_code.notation import ASKS, PLACES, TILE_NAMES, Ask, Hand, hand_text
from break_the_code.rules import CARD_OF, CARDS, hand_size
from turnloom.kit.features import AssistantReport

_SHOWN = 8


class Assistant:
    def __init__(self, game: BreakTheCode) -> None:
        self._players = game.players

    @property
    def usage(self) -> str:
        others = self._players - 1
        hand = " ".join(["0b", "3w", "5g", "8b", "9w"][: hand_size(self._players)])
        examples = {
            f"hand {hand}": "your tiles",
            "cards sum-all where-5 ...": "the cards showing; `card NAME` adds one, `used NAME` removes one",
            f"sum-all {' '.join(['23', '17', '20'][:others])}": "the answer"
            if others == 1
            else "the others' answers, from the player after you; - for one who gave none",
            f"where-7 {' '.join(['cd', 'none', 'b'][:others])}": "places; write runs as ab,cde",
            f"wrong {hand}": "a guess of yours that was wrong",
        }
        return "\n".join(
            [
                *[f"{example:28}{meaning}" for example, meaning in examples.items()],
                f"Cards: {' '.join(CARDS)}",
            ]
        )

    def read(self, text: str) -> Entry:
        return read_entry(text, self._players)

    def advise(self, entries: Sequence[Entry]) -> AssistantReport:
        hands = [entry.hand for entry in entries if isinstance(entry, Mine)]
        if not hands:
            return AssistantReport({"remaining": None}, ["Enter your tiles first, as: hand TILES"])
        known = self._knowing(hands[-1], entries)
        if not known.deals:
            return self._contradiction(hands[-1], entries)
        odds, asks = known.odds(), _on_offer(entries)
        places = _odds_by_place(odds)
        ranked = sorted(zip(asks, known.entropies(asks), strict=True), key=lambda each: -each[1])
        (guess, chance), *_ = likeliest = list(odds.items())[:_SHOWN]
        lines = [f"{len(odds):,} candidate{'s remain' if len(odds) > 1 else ' remains'}. The odds by place:"]
        for place, tiles in places.items():
            shown = "  ".join(f"{tile} {_percent(each):>4}" for tile, each in list(tiles.items())[:_SHOWN])
            lines.append(f"  {place}  {shown}{'  ...' * (len(tiles) > _SHOWN)}")
        lines += [
            "The likeliest:",
            *[f"  {hand_text(hand)}  {_percent(each):>4}" for hand, each in likeliest],
        ]
        if len(odds) > 1 and ranked:
            lines += ["Questions, by what their answers would tell:"]
            lines += [f"  {bits:5.2f} bits  {ask.name}" for ask, bits in ranked[:10]]
        lines.append(f"A guess of {hand_text(guess)} now is right {_percent(chance)} of the time.")
        data = {
            "remaining": len(odds),
            "guess": hand_text(guess),
            "chance": chance,
            "places": places,
            "candidates": {hand_text(hand): each for hand, each in odds.items()},
            "questions": {ask.name: bits for ask, bits in ranked},
        }
        return AssistantReport(data, lines)

    def _knowing(self, hand: Hand, entries: Iterable[Entry]) -> Knowledge:
        facts: list[Fact] = []
        for entry in entries:
            if isinstance(entry, Heard):
                answers = enumerate(entry.answers, 1)
                facts += [Said(seat, entry.ask.question, said) for seat, said in answers if said is not None]
            elif isinstance(entry, Wrong):
                facts.append(Guessed(entry.hand, False))
        return knowledge(self._players, 0, hand, tuple(facts))

    def _contradiction(self, hand: Hand, entries: Sequence[Entry]) -> AssistantReport:
        """The first entry that cannot be true, and earlier ones that show it, with none to spare."""
        last = next(count for count in range(len(entries)) if not self._knowing(hand, entries[: count + 1]).deals)
        needed = list(range(last))
        for index in range(last):
            rest = [each for each in needed if each != index]
            if not self._knowing(hand, [entries[each] for each in (*rest, last)]).deals:
                needed = rest
        lines = [f"Entry {last + 1} ({entries[last]}) is impossible, given your tiles{' and:' if needed else '.'}"]
        lines += [f"  entry {index + 1} ({entries[index]})" for index in needed]
        data = {"remaining": 0, "impossible": last + 1, "conflicts_with": [index + 1 for index in needed]}
        return AssistantReport(data, lines, possible=False)


def _on_offer(entries: Iterable[Entry]) -> list[Ask]:
    """Until the table is entered, every card that has not been used."""
    table: set[int] | None = None
    used: set[int] = set()
    for entry in entries:
        if isinstance(entry, Heard):
            used.add(CARD_OF[entry.ask.question])
        elif isinstance(entry, Cards) and entry.verb == "used":
            used.update(entry.cards)
        elif isinstance(entry, Cards):
            table = {*entry.cards, *(table if table and entry.verb == "card" else ())}
    offered = set(range(len(CARDS)) if table is None else table) - used
    return [ask for ask in ASKS if CARD_OF[ask.question] in offered]


def _odds_by_place(odds: dict[Hand, float]) -> dict[str, dict[str, float]]:
    places: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for hand, chance in odds.items():
        for place, tile in zip(PLACES, hand, strict=False):
            places[place][TILE_NAMES[tile]] += chance
    return {place: dict(sorted(tiles.items(), key=lambda each: -each[1])) for place, tiles in places.items()}


def _percent(chance: float) -> str:
    """Never 0% or 100% unless it is."""
    return "<1%" if chance < 0.005 else ">99%" if 0.995 <= chance < 1 - 1e-12 else f"{chance:.0%}"
