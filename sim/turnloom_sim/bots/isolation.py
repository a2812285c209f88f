"""A bot in a process of its own, which is killed if it is late. It is no security boundary."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import orjson

from turnloom import Game, Observation, UsageError, to_data
from turnloom.errors import BotFault, one_line, printable, quote
from turnloom.front.drawing import first_moves
from turnloom.records import options_of
from turnloom_sim.bots.host import Host
from turnloom_sim.bots.names import command_of
from turnloom_sim.bots.shipping import Shipment
from turnloom_sim.workers.worker import Worker, WorkerDied

MOST_LISTED = 1000
_LONGEST_REPLY = 2**16  # bytes


class PythonProcess:
    """An isolated Python bot. `start` and `act` raise BotFault."""

    def __init__(self, bot: str, shipment: Shipment, start_time: float | None, move_time: float | None) -> None:
        self._worker = Worker(Host(bot, shipment), folder=shipment.folder)
        self._start_time, self._move_time = start_time, move_time

    def start(self, game: Game, player: int, seed: int) -> None:
        with _faults(self._start_time):
            self._worker.call((game.name, options_of(game), player, seed), self._start_time)

    def act(self, observation: Observation) -> str | None:
        with _faults(self._move_time):
            return self._worker.call((observation,), self._move_time)

    def kill(self) -> None:
        self._worker.kill()


class ProgramProcess:
    """A `cmd:` bot, spoken to in JSON lines. After any fault it is dead."""

    def __init__(self, bot: str, shipment: Shipment, start_time: float | None, move_time: float | None) -> None:
        from turnloom_sim.workers.processes import Child  # psutil is slow to import

        self._start_time, self._move_time = start_time, move_time
        try:
            self._child = Child(command_of(bot), lambda output: output.readline(_LONGEST_REPLY), folder=shipment.folder)
        except (OSError, ValueError) as error:
            raise UsageError(f"it cannot be started: {getattr(error, 'strerror', None) or error}") from None

    def start(self, game: Game, player: int, seed: int) -> None:
        message = {"type": "start", "game": game.name, "options": options_of(game), "player": player, "seed": seed}
        self._ask(message, self._start_time, "ready", bool)

    def act(self, observation: Observation) -> Any:
        moves = {"actions": first_moves(observation, MOST_LISTED), "action_count": len(observation.actions)}
        return self._ask({"type": "act", "observation": to_data(observation), **moves}, self._move_time, "move", str)

    def kill(self) -> None:
        self._child.kill()

    def _ask(self, message: dict[str, Any], seconds: float | None, key: str, kind: type) -> Any:
        """That key of the reply."""
        with _faults(seconds):
            line = self._child.ask(orjson.dumps(message, option=orjson.OPT_APPEND_NEWLINE), seconds)
            text, reply = line.decode("utf-8-sig", errors="replace"), None
            with suppress(orjson.JSONDecodeError):
                reply = orjson.loads(text)
            if isinstance(reply, dict) and isinstance(reply.get(key), kind):
                return reply[key]
            self.kill()
            if not line:
                raise WorkerDied
        if isinstance(reply, dict) and "error" in reply:
            raise BotFault(f"exception: {printable(one_line(reply['error']))}")
        raise BotFault(f'bad-reply: {quote(text.strip())} is not {{"{key}": ...}}')


@contextmanager
def _faults(seconds: float | None) -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise BotFault(f"time-out: no reply in {seconds:g} s") from None
    except WorkerDied:
        raise BotFault("crash: its process ended") from None
