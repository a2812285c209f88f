"""What runs in an isolated Python bot's process. It is sent only observations."""

import sys
from collections.abc import Callable
from contextlib import suppress
from inspect import getattr_static
from random import Random
from typing import Any

from attrs import evolve

import turnloom
from turnloom import Game, Noted, Observation, UsageError, engine
from turnloom.blame import fault_of, unwrapped
from turnloom.engine.policies import is_policy
from turnloom.errors import BotFault, quote
from turnloom.kit.retries import Refusal, ask
from turnloom.match import hears_ending
from turnloom.replies import action_of, settled
from turnloom_sim.bots.names import is_built_in
from turnloom_sim.bots.shipping import Shipment


class Host:
    """Call it with the name of one of its methods, and then that method's arguments."""

    def __init__(self, bot: str, shipment: Shipment) -> None:
        self._bot, self._shipment = bot, shipment
        self._agent: Any = None
        self._past: tuple[engine.Entry, ...] = ()
        self._game: Game

    def __call__(self, request: tuple[Any, ...]) -> Any:
        return getattr(self, request[0])(*request[1:])

    def start(
        self, name: str, options: dict[str, Any], player: int, seed: int, move_time: float | None
    ) -> tuple[bool, float]:
        """Make the bot. Return whether it wants to hear the end, and its `reply_timeout`."""
        self._game = game = turnloom.load(name, **options)
        make = self._shipment.factory(game.name, self._bot)
        if not self._agent:
            _warm_up(game, self._bot, make.cls)
        self._agent = _blaming(make.cls, lambda: make(game, player, seed, move_time), UsageError)
        # A bot's `__getattr__` may do anything, so it is not asked.
        return hears_ending(self._agent), reply_timeout(getattr_static(unwrapped(self._agent), "reply_timeout", None))

    def act(self, observation: Any, refusal: Refusal | None, known: int) -> str | Noted:
        """Return the bot's move in notation. The observation lacks its first `known` moves, which came before."""
        if isinstance(observation, engine.Observation):
            observation = evolve(observation, past=self._past + observation.past) if known else observation
            self._past = observation.past

        def reply() -> str | Noted:
            made = ask(self._agent, observation, refusal)
            move = str(action_of(self._game, made))
            return evolve(made, move=move) if type(made) is Noted else move

        return _blaming(self._agent, reply)  # type: ignore[no-any-return]

    def game_over(self, observation: Observation) -> None:
        _blaming(self._agent, lambda: settled(self._agent.game_over(observation)))


def reply_timeout(asked: Any) -> float:
    """Return the seconds that a bot has asked to have for a move, or 0 for None. Raises UsageError."""
    if asked is not None and not (type(asked) in (int, float) and asked > 0):
        raise UsageError(f"reply_timeout must be a number of seconds above 0, not {quote(asked)}")
    return float(asked or 0)


def _blaming(bot: Any, work: Callable[[], Any], *passed: type[Exception]) -> Any:
    """Turns what the bot raises into a BotFault."""
    try:
        return work()
    except passed:
        raise
    except KeyboardInterrupt:  # no Ctrl-C reaches this process, so the bot raised it
        raise BotFault("exception: KeyboardInterrupt") from None
    except BaseException as error:
        raise fault_of(error, bot) from None


def _warm_up(game: Game, bot: str, cls: Any) -> None:
    """Load compiled code before the clock runs: a built-in bot's by a few moves, and the game's for any other."""
    module = sys.modules.get(getattr(getattr(cls, "func", cls), "__module__", ""))
    imported = vars(module).values() if module else ()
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
