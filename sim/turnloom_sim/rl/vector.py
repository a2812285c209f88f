"""Many games at once."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector.utils import batch_space

from turnloom import UsageError
from turnloom.data import native, whole_number
from turnloom.kit.features import BATCH
from turnloom.kit.learning import Cells
from turnloom.rng import MAX_SEED
from turnloom_sim.rl.tasks import RENDER_MODES, Task


class VectorEnv(gymnasium.vector.VectorEnv[Cells, Any, Any]):
    """It takes what `Env` does. A game that has ended is dealt again by the next step.

    With several players and no `opponents`, the caller moves for all. Each observation is then that of the seat in
    `info["player"]`, the reward is for the seat that has just moved, and `info["payoffs"]` has every seat's.
    """

    metadata = {"autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP, "render_modes": RENDER_MODES}  # noqa: RUF012

    def __init__(self, game: str, num_envs: int, **options: Any) -> None:
        self._task = task = Task(game, options, "opponents", "seat", "shaping")
        self.game, self.render_mode = task.game, task.render_mode
        self.num_envs = whole_number(num_envs, "num_envs", range(1, 10**7 + 1))
        self.single_observation_space = task.observation_space
        self.single_action_space = gymnasium.spaces.Discrete(task.encoding.actions)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._own_batch = None if task.settings or task.is_self_play else BATCH.find(task.game.name)
        self.batch: Any = self._own_batch(self.game, num_envs, 0) if self._own_batch else task.batch(num_envs)
        self._every = np.ones(num_envs, np.bool_)
        self._has_begun = False

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Cells, dict[str, Any]]:
        """With `options={"reset_mask": ...}`, only those games are dealt again."""
        super().reset(seed=native(seed))
        which, seed = np.asarray((options or {}).get("reset_mask", self._every)), int(self.np_random.integers(MAX_SEED))
        if which.shape != self._every.shape or which.dtype != np.bool_:
            raise UsageError(f"reset_mask must be an array of {self.num_envs} truth values")
        if not which.all() and (self._own_batch or not self._has_begun):
            raise UsageError(
                f"{self.game.name}'s own batch resets only as a whole" if self._has_begun else "reset all first"
            )
        if self._own_batch:
            self.batch = self._own_batch(self.game, self.num_envs, seed)
            self.batch.step(np.zeros(self.num_envs, np.int64))
        else:
            self.batch.reset(which, seed)
        self._has_begun = True
        return self._seen()

    def step(self, actions: Any) -> tuple[Cells, Any, Any, Any, dict[str, Any]]:
        batch, numbers, discount = self.batch, np.ascontiguousarray(actions), self._task.shaping
        whole = numbers.dtype.kind in "iub" and numbers.shape == (self.num_envs,)
        if not whole or numbers.min() < 0 or numbers.max() >= self._task.encoding.actions:
            raise UsageError(f"give {self.num_envs} actions, each from 0 to {self._task.encoding.actions - 1}")
        before, playing = (batch.potentials.copy(), ~batch.ended) if discount else (0, 0)
        batch.step(numbers.astype(np.int64, copy=False))
        rewards = batch.payoffs + (playing * (discount * batch.potentials - before) if discount else 0)
        cells, info = self._seen()
        return cells, rewards, batch.ended.copy(), np.zeros_like(batch.ended), info

    def action_masks(self) -> Cells:
        masks: Cells = self.batch.masks
        return masks.copy() if masks.flags.writeable else masks

    def render(self) -> Any:
        if not self.render_mode:
            return None
        return tuple(self._task.render(each.state.observe(each.seat)) for each in self.batch.episodes)

    def _seen(self) -> tuple[Cells, dict[str, Any]]:
        batch, info = self.batch, {"action_mask": self.action_masks()}
        if self.game.players > 1:
            info |= {"player": batch.players.copy(), "payoffs": batch.seat_payoffs.copy()}
        info |= {f"_{name}": self._every.copy() for name in info}
        return batch.observations.copy() if self._own_batch else batch.observations, info
