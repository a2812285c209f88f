"""One game at a time, for one learner."""

from operator import index
from typing import Any

import gymnasium
import numpy as np

from turnloom import UsageError
from turnloom.data import native
from turnloom.kit.episodes import Episodes
from turnloom.kit.learning import Cells
from turnloom.rng import MAX_SEED
from turnloom_sim.rl.tasks import RENDER_MODES, Task


class Env(gymnasium.Env[Cells, Any]):
    """The mask is in `info["action_mask"]`, and from `action_masks()`. An illegal action forfeits.

    Beside the game's options it takes `levels`, `opponents`, `seat`, `shaping` and `render_mode`.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012

    def __init__(self, game: str, **options: Any) -> None:
        self._task = task = Task(game, options, "opponents", "seat", "shaping")
        if task.is_self_play:
            raise UsageError(f"{task.game.name} has {task.game.players} players: name opponents, or use AECEnv")
        self.game, self.render_mode, self._batch = task.game, task.render_mode, task.batch(1)
        self.observation_space, self.action_space = (
            task.observation_space,
            gymnasium.spaces.Discrete(task.encoding.actions),
        )
        self._action = np.zeros(1, np.int64)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Cells, dict[str, Any]]:
        super().reset(seed=native(seed))
        self._batch.reset(np.ones(1, np.bool_), int(self.np_random.integers(MAX_SEED)))
        return self._seen()

    def step(self, action: Any) -> tuple[Cells, float, bool, bool, dict[str, Any]]:
        batch, discount = self._batch, self._task.shaping
        if batch.ended[0]:
            raise UsageError("no game is under way: reset first")
        if not 0 <= index(action) < self._task.encoding.actions:
            raise UsageError(f"an action is from 0 to {self._task.encoding.actions - 1}, not {action}")
        self._action[0], before = action, batch.potentials.item()
        batch.step(self._action)
        (cells, info), ended = self._seen(), batch.ended.item()
        reward = batch.payoffs.item() + (discount * batch.potentials.item() - before if discount else 0)
        if ended:
            info |= {"reason": batch.reason(0), "payoff": batch.payoffs.item()}
        return cells, reward, ended, False, info

    def action_masks(self) -> Cells:
        mask: Cells = self._batch.masks[0].copy()
        return mask

    def render(self) -> Any:
        episode = self._batch.episodes[0] if isinstance(self._batch, Episodes) else None
        return self._task.render(episode.state.observe(episode.seat)) if episode else None

    def _seen(self) -> tuple[Cells, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        return self._batch.observations[0], {"action_mask": self.action_masks()}
