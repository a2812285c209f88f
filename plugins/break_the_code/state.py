"""A game in progress."""

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from break_the_code import rules
from break_the_code.dealing import Deal, Layout, dealt
from break_the_code.events import SILENT, Event, Events
from break_the_code.notation import UNHEARD, Ask, Guess, Move
from break_the_code.observation import Observation, refusal
from turnloom import IllegalAction, Outcome, Step, Turn, UsageError, draw

if TYPE_CHECKING:
    from break_the_code.game import BreakTheCode

_turn = cache(Turn)
_make = tuple.__new__  # skips the named tuple's own constructor, which is written in Python


class State(NamedTuple):
    game: "BreakTheCode"
    deal: Deal
    layout: Layout
    """Of the round under way."""
    table: tuple[int, ...]
    deck: tuple[int, ...]
    events: Events
    tied_rounds: tuple[Events, ...]
    out: int
    right: int
    turn: Turn | None
    outcome: Outcome | None

    @property
    def history(self) -> list[Step]:
        return [event.step() for events in (*self.tied_rounds, self.events) for event in events]

    def _repr_html_(self) -> str:
        return draw(self.game, self.observe(0), self)

    def observe(self, player: int) -> Observation:
        game, _, layout, table, deck, events, tied_rounds, out, right, turn, outcome = self
        if player not in range(len(layout.hands)):
            raise UsageError(f"this game has players 0 to {game.players - 1}, not {player!r}")
        player = int(player)
        if layout.centre:
            events, tied_rounds = (
                _heard(events, player),
                tuple([_heard(each, player) for each in tied_rounds]),
            )
        hand, drawn = layout.hands[player], layout.deck[: len(layout.deck) - len(deck)]
        return Observation(game, player, hand, table, drawn, events, tied_rounds, out, right, turn, outcome)

    def apply(self, action: Move) -> "State":
        game, deal, layout, table, deck, events, tied_rounds, out, right, turn, _ = self
        if not turn:
            raise IllegalAction("game-over", action)
        seat, number, players = turn.player, turn.number + 1, len(layout.hands)
        if reason := refusal(action, table, right, len(layout.hands[0])):
            raise IllegalAction(reason, action)
        if isinstance(action, Ask):
            question, card = action.question, rules.CARD_OF[action.question]
            answers = [SILENT] * players
            for each in _answering(players, seat):
                answers[each] = rules.answer(question, layout.hands[each])
            event, place = _make(Event, (seat, action, tuple(answers), False)), table.index(card)
            table, deck = table[:place] + deck[:1] + table[place + 1 :], deck[1:]
        elif isinstance(action, Guess):
            event = _make(Event, (seat, action, (), action.hand == layout.target(seat)))
            out, right = rules.after_guess(players, seat, event.correct, out, right)
        else:
            event = Event(seat, action)
        events += (event,)
        end, seat = rules.after_move(players, seat, out, right, len(table), game.options.max_turns - number)
        winners = right
        if end == rules.TIE and game.options.rematch:
            if number < game.options.max_turns:
                layout = dealt(players, deal.seed, len(tied_rounds) + 1)
                return new_round(game, deal, layout, (*tied_rounds, events), number)
            end, winners = rules.TURN_LIMIT, 0
        turn, outcome = (None, outcome_of(players, winners, end)) if end else (_turn(seat, number), None)
        return _make(State, (game, deal, layout, table, deck, events, tied_rounds, out, right, turn, outcome))


def new_round(game: "BreakTheCode", deal: Deal, layout: Layout, tied_rounds: tuple[Events, ...], moves: int) -> State:
    table, deck = layout.deck[: rules.CARDS_SHOWN], layout.deck[rules.CARDS_SHOWN :]
    return State(game, deal, layout, table, deck, (), tied_rounds, 0, 0, _turn(0, moves), None)


def _heard(events: Events, player: int) -> Events:
    """Of another's guess at the centre, a player hears only whether it was right."""
    return tuple(
        [
            Event(event.seat, UNHEARD, (), event.correct)
            if isinstance(event.move, Guess) and event.seat != player
            else event
            for event in events
        ]
    )


@cache
def _answering(players: int, asker: int) -> list[int]:
    return [seat for seat in range(players) if rules.answers_to(players, asker, seat)]


@cache
def outcome_of(players: int, right: int, end: int) -> Outcome:
    payoffs = tuple(rules.payoff(players, right, seat) for seat in range(players))
    return Outcome(tuple(seat for seat in range(players) if right >> seat & 1), payoffs, payoffs, rules.ENDINGS[end])
