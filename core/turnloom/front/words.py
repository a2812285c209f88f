"""A game in plain words: for a language model's prompt, and for every screen."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from turnloom.data import to_data
from turnloom.endings import ENDLESS, MAX_MOVES
from turnloom.errors import IllegalAction, TurnloomError
from turnloom.features import Feature
from turnloom.front.hints import Advice
from turnloom.protocols import Action, Game, Outcome, Step

MOVES_LISTED = 100
_STEPS_LISTED = 12
_ROLES = ("seat", "player", "taker", "leader", "dealer", "maker")
"""A field of such a name holds a seat. `winner` and `owner` are left out, as their 0 often means nobody."""
_EVERY_GAMES = {
    "game-over": "The game is over.",
    "not-your-turn": "It is not your turn.",
    "wrong-number": "The game has moved on since that move was chosen.",
    "left-game": "You have left this game, and a bot has your seat.",
    "already-out": "You are out already, so you cannot resign.",
    "wrong-phase": "That move belongs to another part of the game.",
    "not-legal": "That move is not allowed now.",
    "not-an-action": "That is not a move of this game.",
}
_NOT_BY_THE_RULES = {"forfeit": "A player forfeited.", ENDLESS: f"It had no end after {MAX_MOVES:,} moves."}


class Words:
    """The `words` feature is a subclass. These defaults serve any game, from its docstrings, fields and notation.

    Every method is given one seat's observation and nothing else, so none can tell a secret.
    """

    refusals: ClassVar[Mapping[str, str]] = {}
    """A sentence for each of the rules' reasons."""
    endings: ClassVar[Mapping[str, str]] = {}
    """A sentence for each of the outcome's reasons."""

    def __init__(self, game: Any) -> None:
        self.game = game

    def rules(self) -> str:
        """All that a newcomer needs to play with these options, and how to write a move."""
        kinds = type(self.game), getattr(self.game, "position_type", type(self.game))
        told = [inspect.cleandoc(doc) for kind in dict.fromkeys(kinds) if (doc := vars(kind).get("__doc__"))]
        options, moves = to_data(self.game.options), getattr(self.game, "moves", ())
        told += [f"Options: {format_pairs(options)}."] * bool(options)
        forms = getattr(self.game, "move_forms", "") or _some(moves)
        listed = f"Write a move as one of: {forms}." if moves else "Write a move just as it is listed."
        return "\n".join([f"{self.game.title}.", *told, listed])

    def position(self, view: Any) -> str:
        """All that the seat knows and needs for its move."""
        data = to_data(view)
        known = data if isinstance(data, dict) else {"observation": data}
        apart = ("player", "turn", "outcome", "options", "history")
        boards = view._boards_as_text() if hasattr(view, "_boards_as_text") else {}
        facts = [
            f"{key.replace('_', ' ').capitalize()}: {boards.get(key) or format_field(key, known[key])}"
            for key in known
            if key not in apart
        ]
        steps = [f"{seat_name(step.player)} {_tell(step)}" for step in last_steps(view, _STEPS_LISTED)]
        return "\n".join([*steps, *facts])

    def move(self, view: Any, action: Action) -> str:
        """A move that could be made now, as an order: "take the moon"."""
        return f"play {str(action).removeprefix('play ')}"

    def last_move(self, view: Any) -> str:
        """The latest move and what came of it, to follow a name: "took the moon. The tray is nearly full." """
        return _tell(last_steps(view, 1)[0])

    def warning(self, view: Any) -> str:
        """What the seat to move should be told before it does, if anything."""
        return ""

    def refusal(self, reason: str) -> str:
        own = getattr(self.game, "refusal_sentences", {})
        return self.refusals.get(reason) or own.get(reason) or _EVERY_GAMES.get(reason) or sentence(reason)

    def ending(self, view: Any) -> str:
        """How the game ended, but not who won."""
        return self.endings.get(view.outcome.reason) or _with_score(view.outcome)


WORDS = Feature[type[Words]]("words", "words")


def words(game: Game) -> Words:
    """The game's own, or else the defaults.

    >>> words(turnloom.load("eram")).refusal("face-down")
    'Turn the tile face up first.'
    """
    return (WORDS.find(game.name) or Words)(game)


def describe(game: Game, observation: Any) -> str:
    """That seat's position as plain text. With `words(game).rules()` it is all that a language model needs.

    >>> game = turnloom.load("master")
    >>> print(describe(game, game.start(1).apply(game.parse("guess 1123")).observe(0)))
    Row 1: 1123 (red, red, yellow, blue): 2 black, 0 white.
    9 rows are left.
    It is your turn.
    """
    own, seat, turn, outcome = words(game), observation.player, observation.turn, observation.outcome
    lines = [f"You are {seat_name(seat)}."] if game.players > 1 and seat is not None else []
    lines.append(own.position(observation))
    if outcome:
        ending = _NOT_BY_THE_RULES.get(outcome.reason) or own.ending(observation)
        lines.append(f"The game is over. {ending} {tell_winners(outcome, seat)}.")
    else:
        lines.append("It is your turn." if turn.player == seat else f"It is {seat_name(turn.player)}'s turn.")
    if turn and turn.player == seat and type(own).position is Words.position:
        lines.append(f"Your moves: {_some(observation.actions)}.")
    return "\n".join(filter(None, lines))


def tell_advice(game: Game, view: Any, advice: Advice) -> str:
    return str(advice) if advice.move is None else f"Hint: {words(game).move(view, advice.move)}."


def tell_error(game: Game | None, error: TurnloomError) -> str:
    """As a sentence for a player, without the word that is meant for programs."""
    if isinstance(error, IllegalAction):
        return words(game).refusal(error.reason) if game else sentence(error.reason)
    said = str(getattr(error, "detail", error))
    return said[:1].upper() + said[1:] + "." * (not said.endswith((".", "?", "!")))


def last_steps(progress: Any, most: int) -> Sequence[Step]:
    """Return the end of a state's or an observation's history. On the engine, the rest of it is not worked out."""
    recent = (
        progress.with_history_from(max(0, len(progress.past) - most))
        if hasattr(progress, "settled_history_length")
        else progress
    )
    return list(recent.history[-most:])


def seat_name(seat: int) -> str:
    """Logs count seats from 0, and screens count players from 1."""
    return f"Player {seat + 1}"


def tell_winners(outcome: Outcome, you: int | None = None, name: Any = seat_name) -> str:
    if len(outcome.payoffs) == 1 and you is not None:
        return "You win" if outcome.winners else "You lose"
    names = ["you" if seat == you else name(seat) for seat in outcome.winners] or ["nobody"]
    said = f"{' and '.join(names)} win{'s' * (len(names) == 1 and names != ['you'])}"
    return said[0].upper() + said[1:] if names[0] in ("you", "nobody") else said


def sentence(reason: str) -> str:
    return f"{reason.replace('-', ' ').capitalize()}."


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def format_pairs(data: Mapping[str, Any]) -> str:
    """A JSON object on one line, for a person."""
    return " ".join([f"{key}={format_value(value)}" for key, value in data.items()])


def format_value(value: Any) -> str:
    if type(value) is list:
        return f"[{', '.join(map(format_value, value))}]"
    if type(value) is dict:
        return f"({format_pairs(value)})"
    return "-" if value is None else str(value).lower() if type(value) is bool else str(value)


def format_field(key: str, value: Any) -> str:
    """Write a field's value for a person. A field that is named for a role holds a seat."""
    is_seat = type(value) is int and key.rpartition("_")[2] in _ROLES
    return (seat_name(value) if value >= 0 else "nobody") if is_seat else format_value(value)


def _tell(step: Step) -> str:
    data = dict(to_data(step.result))
    is_told = type(data.get("events")) is list and all(type(each) is dict and "text" in each for each in data["events"])
    results = [event["text"] for event in data.pop("events")] if is_told else []
    results += [f"{key.replace('_', ' ')} {format_field(key, value)}" for key, value in data.items()]
    move = "a hidden move" if str(step.move) == "?" else str(step.move).removeprefix("play ")
    return f"played {move}: {('; ' if is_told else ', ').join(results)}." if results else f"played {move}."


def _with_score(outcome: Outcome) -> str:
    """Scores that only repeat the payoffs say nothing."""
    score = f" Score: {' to '.join(f'{each:.4g}' for each in outcome.scores)}." * (outcome.scores != outcome.payoffs)
    return (sentence(outcome.reason) * (outcome.reason != "finished") + score).strip()


def _some(moves: Any) -> str:
    listed = ", ".join([str(moves[index]) for index in range(min(len(moves), MOVES_LISTED))])
    return listed + (f", and {len(moves) - MOVES_LISTED:,} more" if len(moves) > MOVES_LISTED else "")
