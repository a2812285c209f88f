"""Gymnasium and PettingZoo environments for any game on the engine, or with an `encoding`. They need the extra `rl`.

The reward is the payoff, given at the end. An illegal action forfeits, as it does for a bot.
"""

from operator import index
from typing import Any

import numpy as np

import turnloom
from turnloom import Forfeit, Game, IllegalAction, Outcome, State, UsageError
from turnloom.data import native
from turnloom.engine import batches
from turnloom.kit.extras import needing
from turnloom.kit.features import fair_options
from turnloom.kit.learning import Batch, Cells, Encoding, batch_of, encoding_of
from turnloom.portable import on_engine
from turnloom.rng import MAX_SEED

with needing("rl"):
    import gymnasium
    import pettingzoo
    from gymnasium import spaces
    from gymnasium.utils.seeding import np_random
    from gymnasium.vector.utils import batch_space


def _load(name: str, options: dict[str, Any], *, alone: bool) -> tuple[Game, Encoding]:
    game = turnloom.load(name, **fair_options(name) | options)
    if alone and game.players > 1:
        raise UsageError(f"{game.name} has {game.players} players: use AECEnv")
    game = on_engine(game, compiled=True)
    return game, encoding_of(game)


def _move(state: State, encoding: Encoding, number: Any) -> tuple[State, Outcome | None]:
    if not state.turn or not 0 <= index(number) < encoding.actions:
        raise UsageError(f"an action is from 0 to {encoding.actions - 1}, and needs a game under way: reset first")
    player = state.turn.player
    try:
        state = state.apply(encoding.decode(state.observe(player), int(number)))
    except IllegalAction as error:
        return state, Forfeit(player, str(error)).outcome(state.game.players)
    return state, state.outcome


def _box(encoding: Encoding) -> Any:
    lowest = getattr(encoding, "lowest", None)
    return spaces.Box(
        np.zeros_like(encoding.highest) if lowest is None else lowest,
        encoding.highest,
        dtype=encoding.highest.dtype.type,
    )


class Env(gymnasium.Env[Cells, Any]):
    """A one-player game. The mask is in `info["action_mask"]`, and from `action_masks()`."""

    def __init__(self, game: str, **options: Any) -> None:
        self.game, self._encoding = _load(game, options, alone=True)
        self.observation_space = _box(self._encoding)
        self.action_space = spaces.Discrete(self._encoding.actions)
        self.state = self.game.start(0)
        self._ended_in: State | None = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Cells, dict[str, Any]]:
        super().reset(seed=native(seed))
        self.state = self.game.start(int(self.np_random.integers(MAX_SEED)))
        return self._encoding.encode(self.state.observe(0)), {"action_mask": self.action_masks()}

    def step(self, action: Any) -> tuple[Cells, float, bool, bool, dict[str, Any]]:
        if self.state is self._ended_in:
            raise UsageError("the game is over: reset first")
        self.state, outcome = _move(self.state, self._encoding, action)
        self._ended_in = self.state if outcome else None
        info = {"action_mask": self.action_masks()} | ({"reason": outcome.reason} if outcome else {})
        return (
            self._encoding.encode(self.state.observe(0)),
            outcome.payoffs[0] if outcome else 0.0,
            bool(outcome),
            False,
            info,
        )

    def action_masks(self) -> Cells:
        return self._encoding.mask(self.state.observe(0))


class VectorEnv(gymnasium.vector.VectorEnv[Cells, Any, Any]):
    """Many games on the compiled rules. A game that has ended is dealt again by the next step.

    With several players, the caller moves for all. Each observation is that of the seat in `info["player"]`, the reward
    is for the seat that has just moved, and `info["payoffs"]` has every seat's.
    """

    def __init__(self, game: str, num_envs: int, **options: Any) -> None:
        self.game, encoding = _load(game, options, alone=False)
        if num_envs < 1:
            raise UsageError(f"num_envs must be at least 1, not {num_envs}")
        self.metadata = {"autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}
        self.num_envs, self._actions = num_envs, encoding.actions
        self.single_observation_space = _box(encoding)
        self.single_action_space = spaces.Discrete(encoding.actions)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.batch: Batch = batch_of(self.game, num_envs, 0)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Cells, dict[str, Any]]:
        super().reset(seed=native(seed))
        self.batch = batch_of(self.game, self.num_envs, int(self.np_random.integers(MAX_SEED)))
        observations, *_, info = self.step(np.zeros(self.num_envs, np.int64))
        return observations, info

    def step(self, actions: Any) -> tuple[Cells, Any, Any, Any, dict[str, Any]]:
        batch, numbers = self.batch, np.ascontiguousarray(actions)
        whole = numbers.dtype.kind in "iub" and numbers.shape == (self.num_envs,)
        if not whole or numbers.min() < 0 or numbers.max() >= self._actions:
            raise UsageError(f"give {self.num_envs} actions, each from 0 to {self._actions - 1}")
        batch.step(numbers.astype(np.int64, copy=False))
        masks = batch.masks.copy() if batch.masks.flags.writeable else batch.masks
        info = {"action_mask": masks, "_action_mask": np.ones(self.num_envs, np.bool_)}
        if isinstance(batch, batches.Batch) and self.game.players > 1:
            for name, values in (("player", batch.players), ("payoffs", batch.seat_payoffs)):
                info[name], info[f"_{name}"] = values.copy(), info["_action_mask"]
        return (
            batch.observations.copy(),
            batch.payoffs.copy(),
            batch.ended.copy(),
            np.zeros_like(batch.ended),
            info,
        )


class AECEnv(pettingzoo.AECEnv):  # type: ignore[misc]
    """A game of several players, named `player_0` and so on. An observation is `observation` and `action_mask`."""

    def __init__(self, game: str, **options: Any) -> None:
        super().__init__()
        self.game, self._encoding = _load(game, options, alone=False)
        self.metadata = {"name": f"turnloom_{self.game.name}_v{self.game.rules}", "render_modes": []}
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.players)]
        actions, self._rng = self._encoding.actions, np_random()[0]
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(observation=_box(self._encoding), action_mask=spaces.Box(0, 1, (actions,), np.int8))
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._rng = self._rng if seed is None else np_random(native(seed))[0]
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._enter(self.game.start(int(self._rng.integers(MAX_SEED))))

    def observe(self, agent: str) -> dict[str, Cells]:
        view = self.game_state.observe(self.possible_agents.index(agent))
        return {"observation": self._encoding.encode(view), "action_mask": self._encoding.mask(view)}

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        state, outcome = _move(self.game_state, self._encoding, action)
        self._enter(state)
        if outcome:
            self.rewards = dict(zip(self.agents, outcome.payoffs, strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()

    def _enter(self, state: State) -> None:
        self.game_state = state
        if state.turn:
            self.agent_selection: str = self.possible_agents[state.turn.player]
