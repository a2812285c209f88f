"""Making the bot for a seat, wherever the game is played."""

import atexit
import shutil
import tempfile
import time
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from attrs import define, evolve, frozen

from turnloom import Action, Agent, Game, Observation, UsageError
from turnloom.agents import agent_factory
from turnloom_sim.bots.processes import COMMAND, Isolated, stop_all


@frozen
class Seating:
    move_time: float | None = None
    isolate: bool = False
    shipped: tuple[tuple[str, bytes], ...] = ()
    """The names and contents of `file.py` bots, for workers on other machines."""

    def __attrs_post_init__(self) -> None:
        if self.move_time is not None and not 0 < self.move_time <= 86_400:
            raise UsageError(f"--move-time is in seconds, above 0 and up to 86,400, not {self.move_time:g}")

    def shipping(self, bots: Iterable[str]) -> "Seating":
        files = {bot.partition(",")[0].rpartition(":")[0].strip() for bot in bots if not bot.startswith(COMMAND)}
        return evolve(
            self,
            shipped=tuple((file, Path(file).read_bytes()) for file in sorted(files) if file.endswith(".py")),
        )

    def check(self, game: Game, bots: Iterable[str]) -> None:
        """Raise UsageError for a bot that could never play."""
        for bot in bots:
            self.agent(bot, game, 0, 0) if self._apart(bot) else agent_factory(game.name, bot)
        stop_all()

    def agent(self, bot: str, game: Game, seat: int, seed: int) -> Agent:
        here = bot
        for file, source in self.shipped:
            if bot.strip().startswith(f"{file}:"):
                here = bot.replace(file, _unpacked(Path(file).name, source), 1)
        try:
            if self._apart(bot):
                return Isolated(here, game, seat, seed, self.move_time)
            return agent_factory(game.name, here)(game, seat, seed)
        except UsageError as error:
            raise UsageError(f"bot {bot}: {error}") from None
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return _Broken(error)

    def _apart(self, bot: str) -> bool:
        return self.isolate or self.move_time is not None or bot.startswith(COMMAND)


@cache
def _unpacked(name: str, source: bytes) -> str:
    path = Path(tempfile.mkdtemp(prefix="turnloom-"), name)
    atexit.register(shutil.rmtree, path.parent, ignore_errors=True)
    path.write_bytes(source)
    return str(path)


@frozen
class _Broken:
    """Stands in for a bot that could not be made, and forfeits when its turn comes."""

    error: BaseException

    def act(self, observation: Observation) -> Action:
        raise self.error


@define
class Timed:
    agent: Agent
    moves: int = 0
    seconds: float = 0
    longest: float = 0

    def act(self, observation: Observation) -> Action:
        began = time.perf_counter()
        try:
            return self.agent.act(observation)
        finally:
            spent = time.perf_counter() - began
            self.moves, self.seconds, self.longest = (
                self.moves + 1,
                self.seconds + spent,
                max(self.longest, spent),
            )
