"""A bot in a process of its own, which is killed if it is late. It is no security boundary."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from random import Random
from typing import Any, NamedTuple

import orjson
from attrs import evolve

from turnloom import Game, Noted, Observation, Outage, UsageError, describe, engine, to_data, words
from turnloom.errors import BotFault, one_line, printable, quote
from turnloom.front.drawing import first_moves
from turnloom.kit.retries import Refusal
from turnloom.records import options_of
from turnloom_sim.bots.host import Host, reply_timeout
from turnloom_sim.bots.names import command_of
from turnloom_sim.bots.shipping import Shipment
from turnloom_sim.workers.worker import Worker, WorkerDied

MOST_LISTED = 1000
_LONG_PAST = 50  # moves
_LONGEST_REPLY = 2**16  # bytes


class Limits(NamedTuple):
    """In seconds, or None for no limit."""

    reply: float | None
    """For anything but a move that has a time of its own."""
    move_time: float | None

    def for_move(self, asked: float) -> float | None:
        """Return the limit on a move by a bot that has asked for so many seconds. It cannot extend `move_time`."""
        return self.move_time or (self.reply and max(self.reply, asked))


class PythonProcess:
    """An isolated Python bot. Its methods raise BotFault. With `debugging`, it reads this process's input."""

    def __init__(self, bot: str, shipment: Shipment, limits: Limits, debugging: bool) -> None:
        self._worker = Worker(Host(bot, shipment.only(bot)), folder=shipment.folder, debugging=debugging)
        self._limits, self._hears_end, self._asked = limits, False, 0.0
        self._past: tuple[engine.Entry, ...] = ()
        """The past moves that the process has been sent."""

    def start(self, game: Game, player: int, seed: int) -> None:
        self._hears_end, self._asked = self._call(
            self._limits.reply, "start", game.name, options_of(game), player, seed, self._limits.move_time
        )

    def act(self, observation: Observation, refusal: Refusal | None = None) -> Any:
        known = 0
        if isinstance(observation, engine.Observation):  # sending the whole past at each move would take quadratic time
            past, sent = observation.past, self._past
            known, self._past = len(sent) if len(sent) >= _LONG_PAST and past[: len(sent)] == sent else 0, past
            observation = evolve(observation, past=past[known:]) if known else observation
        return self._call(self._limits.for_move(self._asked), "act", observation, refusal, known)

    def game_over(self, observation: Observation) -> None:
        if self._hears_end and self._worker.alive:
            self._call(self._limits.reply, "game_over", observation)

    def kill(self) -> None:
        self._worker.kill()

    def _call(self, seconds: float | None, *request: Any) -> Any:
        with _faults(seconds):
            return self._worker.call(request, seconds)


class ProgramProcess:
    """A `cmd:` bot, spoken to in JSON lines. After any fault it is dead."""

    def __init__(self, bot: str, shipment: Shipment, limits: Limits, debugging: bool) -> None:
        from turnloom_sim.workers.processes import Child  # psutil is slow to import

        self._limits, self._wants, self._asked = limits, list[Any](), 0.0
        try:
            self._child = Child(command_of(bot), lambda output: output.readline(_LONGEST_REPLY), folder=shipment.folder)
        except (OSError, ValueError) as error:
            raise UsageError(f"it cannot be started: {getattr(error, 'strerror', None) or error}") from None

    def start(self, game: Game, player: int, seed: int) -> None:
        self._game, self._rng, self._wants = game, Random(seed), []
        told = {"options": options_of(game), "player": player, "seed": seed, "move_time": self._limits.move_time}
        message = {"type": "start", "game": game.name, **told, "rules": words(game).rules()}
        ready = self._ask(message, self._limits.reply, "ready", bool)
        wants, self._asked = ready.get("wants"), reply_timeout(ready.get("reply_timeout"))
        self._wants = wants if isinstance(wants, list) else []

    def act(self, observation: Observation, refusal: Refusal | None = None) -> Any:
        message = {
            "type": "act",
            **self._position(observation),
            "actions": first_moves(observation, MOST_LISTED),
            "action_count": len(observation.actions),
            "candidates": list(map(str, engine.candidates(observation, self._rng))),
            **({"refusal": to_data(refusal)} if refusal else {}),
        }
        reply = self._ask(message, self._limits.for_move(self._asked), "move", str)
        evaluation, remark = reply.get("evaluation"), reply.get("remark")
        remark = remark if isinstance(remark, str) else ""
        # A note is never worth a forfeit, so one of the wrong type is dropped.
        noted = Noted(reply["move"], evaluation if type(evaluation) in (int, float) else None, remark)
        return noted if noted.evaluation is not None or noted.remark else noted.move

    def game_over(self, observation: Observation) -> None:
        if "end" in self._wants and self._child.alive:
            message = {"type": "end", **self._position(observation), "outcome": to_data(observation.outcome)}
            self._ask(message, self._limits.reply, "ready", bool)

    def kill(self) -> None:
        self._child.kill()

    def _position(self, observation: Observation) -> dict[str, Any]:
        text = {"text": describe(self._game, observation)} if "text" in self._wants else {}
        return {"observation": to_data(observation), **text}

    def _ask(self, message: dict[str, Any], seconds: float | None, key: str, kind: type) -> dict[str, Any]:
        """The reply, which has that key."""
        with _faults(seconds):
            line = self._child.ask(orjson.dumps(message, option=orjson.OPT_APPEND_NEWLINE), seconds)
            text, reply = line.decode("utf-8-sig", errors="replace"), None
            with suppress(orjson.JSONDecodeError):
                reply = orjson.loads(text)
            if isinstance(reply, dict) and isinstance(reply.get(key), kind):
                return reply
            self.kill()
            if not line:
                raise WorkerDied
        if isinstance(reply, dict) and "outage" in reply:
            raise Outage(one_line(reply["outage"]))
        if isinstance(reply, dict) and "error" in reply:
            said = reply["error"]
            trace = said.strip() if isinstance(said, str) and "\n" in said.strip() else ""
            raise BotFault(f"exception: {printable(one_line(said))}", trace)
        raise BotFault(f'bad-reply: {quote(text.strip())} is not {{"{key}": ...}}')


@contextmanager
def _faults(seconds: float | None) -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise BotFault(f"time-out: no reply in {seconds:g} s") from None
    except WorkerDied:
        raise BotFault("crash: its process ended") from None
