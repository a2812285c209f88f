"""A hosted game as one seat, or a spectator, is shown it."""

from collections.abc import Sequence
from typing import Any

import turnloom
from turnloom import Game, HostedGame
from turnloom.endings import RESIGNED
from turnloom.front.hints import forced_move
from turnloom.front.hosting import HUMAN
from turnloom.front.scenes import Button, Dialog
from turnloom.front.words import last_steps, seat_name, tell_advice, tell_winners

REVEAL = Button("reveal", "Reveal")


def short_title(game: Game | type[Game]) -> str:
    return game.title.partition(":")[0]


def heading_of(game: Game) -> str:
    level = getattr(game.options, "level", None)
    return f"{short_title(game)} level {level}" if type(level) is int else short_title(game)


def name_of(hosted: HostedGame, seat: int) -> str:
    return seat_name(seat) + f" ({hosted.seats[seat]})" * (hosted.seats[seat] != HUMAN)


def with_forced_move(hosted: HostedGame, seat: int) -> HostedGame:
    move = forced_move(hosted.game, hosted.observe(seat))
    return hosted.play(seat, hosted.turn.number, move) if move is not None and hosted.turn else hosted


def status_of(hosted: HostedGame, view: Any, prompt: str = "Your move.") -> str:
    """Of a game that is not over."""
    game, mover = hosted.game, view.turn.player
    if advice := hosted.advice(view.player):
        return tell_advice(game, view, advice)
    own, last = turnloom.words(game), [step.player for step in last_steps(view, 1)]
    told = [f"{name_of(hosted, seat)} {own.last_move(view)}" for seat in last if seat != view.player]
    for each in hosted.departures:
        if each.player == view.player or hosted.moves_made < each.number + len(hosted.seats):
            who = "You" if each.player == view.player else seat_name(each.player)
            told.insert(0, f"{who} {_tell_cause(each.cause)} A bot has the seat.")
    if mover == view.player and not hosted.bot_to_move:
        return " ".join([*told, own.warning(view) or prompt])
    return " ".join([*told, f"{seat_name(mover)} is {'thinking' if hosted.bot_to_move else 'to move'}."])


def result_of(hosted: HostedGame, view: Any, you: int | None, buttons: Sequence[Button]) -> Dialog:
    title = tell_winners(view.outcome, None if hosted.has_left(you) else you, lambda seat: name_of(hosted, seat))
    if not (forfeit := hosted.forfeit):
        return Dialog(title, [turnloom.words(hosted.game).ending(view)], buttons, covers=False)
    return Dialog(title, [f"{name_of(hosted, forfeit.player)} {_tell_cause(forfeit.cause)}"], buttons, covers=False)


def _tell_cause(cause: str) -> str:
    return {RESIGNED: "resigned.", "timeout": "ran out of time."}.get(cause.partition(":")[0], f"forfeits: {cause}")
