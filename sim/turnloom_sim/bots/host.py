"""What runs in an isolated Python bot's process. It is sent only observations."""

import sys
from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import Any

import turnloom
from turnloom import Agent, Game, Observation, UsageError, engine
from turnloom.agents import agent_factory
from turnloom.engine.policies import is_policy
from turnloom.errors import BotFault
from turnloom.match import action_of, forfeit_cause
from turnloom_sim.bots.names import is_built_in
from turnloom_sim.bots.shipping import Shipment


class Host:
    """Call it with a game, a seat and a seed to start a game, or with an observation for a move's notation."""

    def __init__(self, bot: str, shipment: Shipment) -> None:
        self._bot, self._shipment = bot, shipment
        self._agent: Agent | None = None
        self._game: Game

    def __call__(self, request: tuple[Any, ...]) -> str | None:
        if len(request) == 1:
            return self._act(*request)
        self._start(*request)
        return None

    def _start(self, name: str, options: dict[str, Any], player: int, seed: int) -> None:
        self._game = game = turnloom.load(name, **options)
        make = agent_factory(game.name, self._shipment.unpack(self._bot))
        if not self._agent:
            _warm_up(game, self._bot, make.cls)
        self._agent = _blaming(make.cls, lambda: make(game, player, seed), UsageError)

    def _act(self, observation: Observation) -> str:
        agent = self._agent
        assert agent
        return str(_blaming(type(agent), lambda: action_of(self._game, agent.act(observation))))


def _blaming(bot: Any, work: Callable[[], Any], *passed: type[Exception]) -> Any:
    """Turns what the bot raises into a BotFault."""
    try:
        return work()
    except passed:
        raise
    except KeyboardInterrupt:  # no Ctrl-C reaches this process, so the bot raised it
        raise BotFault("exception: KeyboardInterrupt") from None
    except BaseException as error:
        raise BotFault(forfeit_cause(error, bot)) from None


def _warm_up(game: Game, bot: str, cls: Any) -> None:
    """Load compiled code before the clock runs: a built-in bot's by a few moves, and the game's for any other."""
    imported = vars(sys.modules[cls.__module__]).values() if cls.__module__ in sys.modules else ()
    plays_out = not is_policy(cls) and any(each is engine or each is engine.playouts for each in imported)
    with suppress(Exception):
        state, agent = game.start(0), turnloom.make_agent(game, bot if is_built_in(game.name, bot) else "random", 0)
        for _ in range(4):
            if state.turn:
                view = state.observe(state.turn.player)
                view.sample(Random(0))
                if plays_out and not is_built_in(game.name, bot):
                    engine.playouts(view, 1, Random(0))
                state = state.apply(agent.act(view))
