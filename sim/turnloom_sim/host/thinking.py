"""A bot's move, in a process of its own that is given only the observation."""

import os
import signal
from typing import Any

from turnloom import Game, HostedGame, make_agent
from turnloom.blame import fault_of
from turnloom.errors import BotFault
from turnloom.replies import action_of, settled
from turnloom_sim.serving.orphans import stop_with_parent


def begin() -> None:
    stop_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)  # people's moves come first


def think(game: Game, view: Any, bot: str, seed: int) -> str | BotFault:
    agent = make_agent(game, bot, seed, view.player)
    try:
        return str(action_of(game, settled(agent.act(view))))
    except Exception as error:
        return BotFault(fault_of(error, agent).cause.partition(":")[0])  # the rest could tell what the bot knows


def with_answer(seat: int, number: int, answer: str | BotFault, hosted: HostedGame) -> HostedGame:
    """Make a bot's move, unless the game has ended meanwhile, or another worker has made it."""
    if not hosted.turn or hosted.moves_made != number:
        return hosted
    if isinstance(answer, BotFault):
        return hosted.forfeited(seat, answer.cause)
    moved = hosted.play_bot(lambda _: answer)
    return hosted.forfeited(seat, "illegal-move") if moved.forfeit else moved  # the full cause could tell a secret
