"""Making the bots for a game's seats, wherever it is played."""

import time
from collections.abc import Container, Sequence
from contextlib import suppress
from typing import Any, Self

from attrs import define, field, frozen

from turnloom import Action, Agent, Game, Observation, UsageError
from turnloom.blame import fault_of
from turnloom.errors import BotFault
from turnloom.replies import settled
from turnloom_sim.bots.isolation import Limits, ProgramProcess, PythonProcess
from turnloom_sim.bots.names import COMMAND, is_built_in
from turnloom_sim.bots.shipping import Shipment

REPLY_TIMEOUT_SECONDS = 60.0
"""For an isolated bot to start a game, and to move when no time is set and it has not asked for longer."""


@frozen
class Isolation:
    """What was asked for. A time limit implies a process for each bot."""

    move_time: float | None = None
    isolate: bool = False
    debugging: bool = False
    """One game is played, and a bot may stop at a breakpoint and read the terminal."""

    def __attrs_post_init__(self) -> None:
        if self.move_time is not None and not 0 < self.move_time <= 86_400:
            raise UsageError(f"--move-time is in seconds, above 0 and up to 86,400, not {self.move_time:g}")

    def covers(self, bot: str) -> bool:
        return self.isolate or self.move_time is not None or bot.startswith(COMMAND)


@define
class Seating:
    """Makes bots. An isolated one's process stays for the next game in the same seat, until this is closed."""

    isolation: Isolation = field(factory=Isolation)
    shipment: Shipment = field(factory=Shipment)
    _processes: dict[tuple[str, int], PythonProcess | ProgramProcess] = field(factory=dict, init=False)

    def agents(
        self,
        game: Game,
        bots: Sequence[str],
        seeds: Sequence[int],
        *,
        hosting: bool = True,
        only: Container[int] | None = None,
    ) -> list[Agent]:
        """A bot for each seat, or `only` for some. Raises UsageError for one that could never play.

        Users' bots could share what they see through their modules, so only the first runs in this process; and
        without `hosting`, none does.
        """
        agents: list[Agent] = []
        for seat, (bot, seed) in enumerate(zip(bots, seeds, strict=True)):
            if only is not None and seat not in only:
                continue
            own = is_built_in(game.name, bot)
            try:
                if self.isolation.covers(bot) or not (own or hosting):
                    agents.append(self._isolated(bot, game, seat, seed))
                else:
                    agents.append(self._hosted(bot, game, seat, seed))
                    hosting &= own
            except UsageError as error:
                raise type(error)(f"bot {bot}: {error}") from None
            except BotFault as fault:
                agents.append(_Broken(fault))
        return agents

    def close(self) -> None:
        while self._processes:
            self._processes.popitem()[1].kill()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _hosted(self, bot: str, game: Game, seat: int, seed: int) -> Agent:
        make = self.shipment.factory(game.name, bot)
        try:
            return make(game, seat, seed)
        except UsageError:
            raise
        except BaseException as error:
            raise fault_of(error, make.cls) from None

    def _isolated(self, bot: str, game: Game, seat: int, seed: int) -> Agent:
        if process := self._processes.get((bot, seat)):
            with suppress(BotFault):  # whatever is left over from the last game must not cost this one
                process.start(game, seat, seed)
                return process
            process.kill()
        debugging = self.isolation.debugging
        limit = REPLY_TIMEOUT_SECONDS if self.isolation.covers(bot) and not debugging else None
        kind = ProgramProcess if bot.startswith(COMMAND) else PythonProcess
        process = kind(bot, self.shipment, Limits(limit, self.isolation.move_time), debugging)
        self._processes[bot, seat] = process
        process.start(game, seat, seed)
        return process


@frozen
class _Broken:
    """Stands in for a bot that could not be made, and forfeits when its turn comes."""

    fault: BotFault

    def act(self, observation: Observation) -> Action:
        raise self.fault


class Timed:
    """A bot that adds its seat and its seconds to a list, at each move."""

    def __init__(self, agent: Agent, times: list[tuple[int, float]]) -> None:
        self.seated, self._times = agent, times

    def act(self, observation: Observation) -> Any:
        began = time.perf_counter()
        try:
            return settled(self.seated.act(observation))
        finally:
            self._times.append((observation.player, time.perf_counter() - began))
