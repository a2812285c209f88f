"""What an environment is asked to be: its games, their encoding, who else plays, and how it is rewarded."""

from typing import Any

import attrs
import numpy as np
from gymnasium import spaces

import turnloom
from turnloom import UsageError, engine
from turnloom.agents import AgentFactory, Bot, agent_factory, factory_of
from turnloom.data import whole_number
from turnloom.engine import batches, encodings
from turnloom.engine.batches import ANY_SEAT, EVERY_SEAT
from turnloom.engine.policies import Chooser, chooser_of, is_policy
from turnloom.errors import unknown
from turnloom.kit.episodes import Episodes
from turnloom.kit.features import fair_options
from turnloom.kit.learning import encoding_of
from turnloom.match import check_payoffs
from turnloom.portable import on_engine
from turnloom.registry import registry
from turnloom_sim.runner.levels import read_levels

RENDER_MODES = ["ansi", "human"]
_MOST_LEVELS = 10_000


class UnknownRenderMode(UsageError, TypeError):
    """Stable-Baselines3 first asks for `rgb_array`, and makes the environment without it only after a TypeError."""


class Task:
    """`given` has the game's options, and any of `own`. A game's option of the same name comes first."""

    def __init__(self, name: str, given: dict[str, Any], *own: str) -> None:
        ours = {*own, "levels", "render_mode"} - attrs.fields_dict(registry().game(name).options_type).keys()
        self.settings = settings = {key: value for key, value in given.items() if key in ours and value is not None}
        options = fair_options(name) | {key: value for key, value in given.items() if key not in ours}
        self.games = [
            on_engine(turnloom.load(name, **options | each), True) for each in _levels(settings.get("levels"))
        ]
        self.game = game = self.games[0]
        check_payoffs(game)
        self.encoding, self.render_mode = encoding_of(game), settings.get("render_mode")
        if self.render_mode not in (None, *RENDER_MODES):
            raise UnknownRenderMode(unknown("render_mode", self.render_mode, RENDER_MODES))
        if any(encoding_of(each).highest.shape != self.encoding.highest.shape for each in self.games[1:]):
            raise UsageError(f"these levels of {game.name} have observations of different shapes")
        self.shaping: float | None = settings.get("shaping")
        if self.shaping is not None and not (isinstance(self.shaping, int | float) and 0 < self.shaping <= 1):
            raise UsageError(f"shaping is the discount that you train with, above 0 and up to 1, not {self.shaping!r}")
        bots = settings.get("opponents", ())
        self._opponents: list[Bot] = list(bots) if isinstance(bots, list | tuple) else [bots]
        if len(self._opponents) not in (0, 1, game.players - 1) or (self._opponents and game.players == 1):
            raise UsageError(f"{game.name} has room for {game.players - 1} opponent(s), not {len(self._opponents)}")
        self.is_self_play = game.players > 1 and not self._opponents
        if self.is_self_play and (self.shaping or "seat" in settings):
            raise UsageError("shaping and seat are for one learner, so they need opponents")

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # A game is unpickled plain. The list is changed in place, as a batch shares it.
        self.games[:] = [on_engine(game, True) for game in self.games]
        # An environment's batch is unpickled after its task, and may hold a bot whose file this process has not loaded.
        for bot in self._opponents:
            _factory(self.game.name, bot)

    @property
    def observation_space(self) -> Any:
        highest, lowest = self.encoding.highest, getattr(self.encoding, "lowest", None)
        return spaces.Box(np.zeros_like(highest) if lowest is None else lowest, highest, dtype=highest.dtype.type)

    def batch(self, count: int) -> batches.Batch | Episodes:
        """Compiled if all of it can be. To be drawn, a game needs its `State`."""
        game, seat, bots = self.game, EVERY_SEAT, list(self._opponents)
        if bots:
            # Different opponents sit in the order given, so the learner's seat must then be fixed.
            wanted = self.settings.get("seat", 0 if len(bots) > 1 else None)
            seat = ANY_SEAT if wanted is None else whole_number(wanted, "seat", range(game.players))
            bots = [*bots[:seat], bots[0], *bots[seat:]] if len(bots) > 1 else bots * game.players
        choosers = [_chooser(game.name, bot) for bot in bots]
        is_compiled = isinstance(game, engine.Game) and isinstance(self.encoding, encodings.Encoding)
        if is_compiled and None not in choosers and not self.render_mode and getattr(game, "plays_in_bulk", False):
            return batches.Batch(self.games, count, self.encoding, choosers, seat)  # type: ignore[arg-type]
        return Episodes(self.games, count, self.encoding, bots, seat)

    def render(self, view: Any) -> str | None:
        text = turnloom.describe(self.game, view) if self.render_mode else None
        if self.render_mode == "human":
            print(text, end="\n\n")
        return text if self.render_mode == "ansi" else None


def _levels(text: object) -> list[dict[str, int]]:
    if text is None:
        return [{}]
    if len(levels := read_levels(str(text))) > _MOST_LEVELS:
        raise UsageError(f"an environment takes at most {_MOST_LEVELS:,} levels")
    return [{"level": level} for level in levels]


def _factory(game: str, bot: Bot) -> AgentFactory:
    return agent_factory(game, bot) if isinstance(bot, str) else factory_of(bot, "", {})


def _chooser(game: str, bot: Bot) -> Chooser | None:
    """None unless it is a policy that needs no memory of its own in each game."""
    make = _factory(game, bot)
    return chooser_of(make.cls, make.options) if is_policy(make.cls) and not make.cls.memory else None
