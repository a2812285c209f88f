"""A game of several learners, in PettingZoo's turn-based API."""

from operator import index
from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces
from gymnasium.utils.seeding import np_random

from turnloom import State, UsageError
from turnloom.data import native, whole_number
from turnloom.endings import MAX_MOVES
from turnloom.kit.episodes import Episode
from turnloom.kit.learning import Cells
from turnloom.rng import MAX_SEED
from turnloom_sim.rl.tasks import RENDER_MODES, Task


class AECEnv(pettingzoo.AECEnv):  # type: ignore[misc]
    """Its agents are `player_0` and so on. An observation is `observation` and `action_mask`.

    Beside the game's options it takes `levels`, `render_mode`, and `max_moves`, after which a game is truncated.
    """

    def __init__(self, game: str, **options: Any) -> None:
        super().__init__()
        self._task = task = Task(game, options, "max_moves")
        self._max_moves = whole_number(task.settings.get("max_moves", MAX_MOVES), "max_moves", range(1, MAX_MOVES + 1))
        self.game, self.render_mode = task.game, task.render_mode
        self.metadata = {"name": f"turnloom_{self.game.name}_v{self.game.rules}", "render_modes": RENDER_MODES}
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.players)]
        actions, self._rng = task.encoding.actions, np_random()[0]
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(observation=task.observation_space, action_mask=spaces.Box(0, 1, (actions,), np.int8))
            for agent in self.possible_agents
        }

    @property
    def game_state(self) -> State:
        return self._episode.state

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._rng = self._rng if seed is None else np_random(native(seed))[0]
        self.agents = self.possible_agents.copy()
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        game = self._task.games[self._rng.integers(len(self._task.games))]
        self._episode = Episode(game.start(int(self._rng.integers(MAX_SEED))), self._task.encoding)
        self._follow()

    def observe(self, agent: str) -> dict[str, Cells]:
        choice = self._episode.choice(self.possible_agents.index(agent))
        return {"observation": choice.cells, "action_mask": choice.mask}

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if not 0 <= index(action) < self._task.encoding.actions:
            raise UsageError(f"an action is from 0 to {self._task.encoding.actions - 1}, not {action}")
        self._episode.step(int(action))
        if outcome := self._episode.outcome:
            self.rewards = dict(zip(self.agents, outcome.payoffs, strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        elif self.game_state.turn and self.game_state.turn.number >= self._max_moves:
            self.truncations = dict.fromkeys(self.agents, True)
        self._follow()

    def render(self) -> str | None:
        return self._task.render(self.game_state.observe(self._episode.seat))

    def close(self) -> None:
        pass

    def _follow(self) -> None:
        self.agent_selection: str = self.possible_agents[self._episode.seat]
        if self.render_mode == "human":
            self.render()
