"""The process in which an isolated Python bot runs. It is sent only observations."""

import base64
import os
import pickle
import sys
from contextlib import suppress
from queue import SimpleQueue
from random import Random
from threading import Thread
from typing import Any

import orjson

import turnloom
from turnloom import Agent, Game, UsageError
from turnloom.agents import agent_factory
from turnloom.errors import describe


def serve(bot: str) -> None:
    # The bot gets neither pipe: what it prints goes to standard error, and it reads nothing.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    lines: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        for line in requests:
            lines.put(line)
        os._exit(0)  # the simulator has gone, though the bot may be thinking still

    Thread(target=listen, daemon=True).start()
    agent: Agent | None = None
    while True:
        message = orjson.loads(lines.get())
        reply: dict[str, Any]
        try:
            if message["type"] == "start":
                game = turnloom.load(message["game"], **message["options"])
                make = agent_factory(game.name, bot)
                if not agent:
                    _warm_up(game, bot)
                agent, reply = make(game, message["player"], message["seed"]), {"ready": True}
            else:
                assert agent
                view = pickle.loads(base64.b64decode(message["pickle"]))
                move = agent.act(view)
                # A move's notation is no more an action here than in the simulator's own process.
                reply = {"move": repr(move) if isinstance(move, str) and move not in view.actions else str(move)}
        except BaseException as error:
            usage = isinstance(error, UsageError) and message["type"] == "start"
            reply = {"error": str(error) if usage else describe(error), "usage": usage}
        sys.stdout.flush()
        replies.write(orjson.dumps(reply, option=orjson.OPT_APPEND_NEWLINE))
        replies.flush()


def _warm_up(game: Game, bot: str) -> None:
    """Load compiled code before the clock runs: a registered bot's by a few moves, and the game's for `sample`."""
    with suppress(Exception):
        state, agent = game.start(0), turnloom.make_agent(game, "random" if ":" in bot else bot, 0)
        for _ in range(4):
            if state.turn:
                view = state.observe(state.turn.player)
                view.sample(Random(0))
                state = state.apply(agent.act(view))


if __name__ == "__main__":
    serve(sys.argv[1])
