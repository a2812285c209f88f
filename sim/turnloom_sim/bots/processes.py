"""A bot in a process of its own, spoken to in JSON lines and killed on time. It is no security boundary."""

import atexit
import base64
import os
import pickle
import shlex
import signal
import subprocess
import sys
from contextlib import suppress
from threading import Event, Timer
from typing import Any

import orjson

from turnloom import Action, Game, NotationError, Observation, UsageError, to_data
from turnloom.errors import BotFault, printable, quote
from turnloom.kit import parallel
from turnloom.records import options_of

COMMAND = "cmd:"
PATIENCE = 60.0
"""Seconds to start a game, and to move when no time is set."""
MOST_LISTED = 1000
_LONGEST_REPLY = 2**16

_running: dict[tuple[str, int], "_Process"] = {}


class _Process:
    def __init__(self, bot: str) -> None:
        try:
            words = (
                shlex.split(bot.removeprefix(COMMAND), posix=os.name == "posix") if bot.startswith(COMMAND) else None
            )
            command = [sys.executable, "-P", "-m", "turnloom_sim.bots.host", bot] if words is None else words or [""]
            # A session of its own, so that what it starts can be killed with it.
            self._child = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        except (OSError, ValueError) as error:
            raise UsageError(f"it cannot be started: {getattr(error, 'strerror', None) or error}") from None

    def ask(self, message: dict[str, Any], seconds: float, key: str, kind: type) -> Any:
        """That key of the reply. After any fault the process is dead, so the next game gets a new one."""
        assert self._child.stdin and self._child.stdout
        late, line = Event(), b""

        def expire() -> None:
            late.set()
            self.kill()

        timer = Timer(seconds, expire)
        timer.start()
        try:
            with suppress(OSError, ValueError):  # the latter from a pipe closed after an earlier fault
                self._child.stdin.write(orjson.dumps(message, option=orjson.OPT_APPEND_NEWLINE))
                self._child.stdin.flush()
                line = self._child.stdout.readline(_LONGEST_REPLY)
        finally:
            timer.cancel()
            timer.join()
        reply = None
        with suppress(orjson.JSONDecodeError):
            reply = orjson.loads(line.decode("utf-8-sig", errors="replace"))
        if isinstance(reply, dict) and isinstance(reply.get(key), kind) and not late.is_set():
            return reply[key]
        self.kill()
        with suppress(OSError):  # or what was left unsent would fail later, aloud
            self._child.stdin.close()
        if late.is_set() or not line:
            raise BotFault(f"time-out: no reply in {seconds:g} s" if late.is_set() else "crash: its process ended")
        if isinstance(reply, dict) and "error" in reply:
            cause = printable(str(reply["error"])[:300])
            raise UsageError(cause) if reply.get("usage") else BotFault(f"exception: {cause}")
        raise BotFault(f'bad-reply: {quote(line.decode(errors="replace").strip())} is not {{"{key}": ...}}')

    def kill(self) -> None:
        if self._child.returncode is None:
            with suppress(OSError):
                os.killpg(self._child.pid, signal.SIGKILL) if hasattr(os, "killpg") else self._child.kill()
            with suppress(subprocess.TimeoutExpired):  # a signal handler may have cut into another wait
                self._child.wait(5)


class Isolated:
    """One game of such a bot. Its process stays for the next, in the same seat."""

    def __init__(self, bot: str, game: Game, player: int, seed: int, move_time: float | None) -> None:
        self._game, self._seconds, self._foreign = game, move_time or PATIENCE, bot.startswith(COMMAND)
        start = {
            "type": "start",
            "game": game.name,
            "options": options_of(game),
            "player": player,
            "seed": seed,
        }
        if (bot, player) in _running:
            self._process = _running[bot, player]
            with suppress(BotFault):  # whatever is left over from the last game must not cost this one
                self._process.ask(start, PATIENCE, "ready", bool)
                return
        self._process = _running[bot, player] = _Process(bot)
        self._process.ask(start, PATIENCE, "ready", bool)

    def act(self, observation: Observation) -> Action:
        if self._foreign:
            actions = observation.actions
            listed = [str(actions[index]) for index in range(min(len(actions), MOST_LISTED))]
            seen = {"observation": to_data(observation), "actions": listed, "action_count": len(actions)}
        else:
            seen = {"pickle": base64.b64encode(pickle.dumps(observation)).decode()}
        try:
            return self._game.parse(self._process.ask({"type": "act", **seen}, self._seconds, "move", str))
        except NotationError as error:
            raise BotFault(f"illegal-move: {error}") from None


@atexit.register
def stop_all() -> None:
    while _running:
        _running.popitem()[1].kill()


parallel.LAST_WISHES.append(stop_all)
