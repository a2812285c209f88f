"""A Python process that calls one function for its parent: both ends of the exchange."""

import faulthandler
import gc
import os
import pickle
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any

from turnloom.errors import TurnloomError, describe

GC_THRESHOLD = 400_000
"""At the garbage collector's default, collections that free nothing take a fifth of a run."""
_LENGTH_BYTES = 8
_INPUT = "TURNLOOM_INPUT"
_GOODBYE = b"goodbye"
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class WorkerDied(TurnloomError):
    """A process ended without finishing its work."""

    def __str__(self) -> str:
        return "a worker process died: it was killed, or a bot or game crashed it"


class Worker[T, R]:
    """The parent's end. The function is sent with the first call, and keeps its state from one call to the next."""

    def __init__(
        self, function: Callable[[T], R], number: int = 0, folder: str | None = None, debugging: bool = False
    ) -> None:
        from turnloom_sim.workers.processes import Child  # psutil is slow to import, and a worker may never need it

        self._unsent = _framed(function)
        shared = [os.dup(0)] if debugging and os.name == "posix" else []  # our input, for a debugger
        environment = {"TURNLOOM_WORKER": str(number), _INPUT: "".join(map(str, shared))}
        try:
            self._child = Child([sys.executable, "-c", _START, *map(str, sys.path)], _read, environment, folder, shared)
        finally:
            for descriptor in shared:
                os.close(descriptor)

    @property
    def alive(self) -> bool:
        return self._child.alive

    def call(self, argument: T, seconds: float | None = None) -> R:
        """Raises whatever the function does, or WorkerDied, or TimeoutError."""
        request, self._unsent = self._unsent + _framed(argument), b""
        if not (reply := self._child.ask(request, seconds)):
            self.kill()
            raise WorkerDied
        result: R
        result, error = pickle.loads(reply)
        if error:
            raise error
        return result

    def kill(self) -> None:
        self._child.kill()

    def dismiss(self) -> None:
        """Let an idle worker end in order, so that its exit handlers run and its files are flushed."""
        from turnloom_sim.workers.processes import EXIT_TIMEOUT_SECONDS

        with suppress(TimeoutError):
            self._child.ask(len(_GOODBYE).to_bytes(_LENGTH_BYTES) + _GOODBYE, EXIT_TIMEOUT_SECONDS)
        self.kill()


def serve() -> None:
    """The child's end."""
    # The work gets neither pipe: what it or its children print goes to standard error, and it reads nothing.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", closefd=False)
    os.dup2(int(os.environ[_INPUT] or os.open(os.devnull, os.O_RDONLY)), 0)
    os.dup2(2, 1)
    if not os.environ[_INPUT] and "PYTHONBREAKPOINT" not in os.environ:
        sys.breakpointhook = _refuse_breakpoint
    faulthandler.enable(2)  # so that even a crash says where it was
    sys.stdout = printed = os.fdopen(os.dup(2), "w", buffering=1, errors="backslashreplace")
    gc.set_threshold(GC_THRESHOLD)
    inbox: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    try:
        pickled, function = inbox.get(), None
        while (argument := inbox.get()) != _GOODBYE:
            try:
                function = function or pickle.loads(pickled)
                reply = _framed((function(pickle.loads(argument)), None))
            except Exception as error:
                reply = _framed((None, _for_the_parent(error)))
            with suppress(OSError, ValueError):  # the work may have closed it
                printed.flush()
            replies.write(reply)
            replies.flush()
    except BaseException:
        _leave()


def _refuse_breakpoint(*_: object, **__: object) -> None:
    raise RuntimeError("breakpoint() needs the terminal, so play just one game, with --only")


def _listen(requests: IO[bytes], inbox: SimpleQueue[bytes]) -> None:
    while message := _read(requests):
        inbox.put(message)
        if message == _GOODBYE:
            return
    _leave()  # the parent has gone, though the work may be under way


def _leave() -> None:
    try:
        from turnloom_sim.workers.processes import kill_descendants

        kill_descendants(os.getpid())
    finally:
        os._exit(1)


def _for_the_parent(error: Exception) -> Exception:
    """With its traceback as a note, and certain to survive pickling."""
    trace = "".join(traceback.format_exception(error))
    try:
        error = pickle.loads(pickle.dumps(error))
    except Exception:
        error = RuntimeError(describe(error))
    error.add_note(f"In a worker process:\n{trace}")
    return error


def _framed(value: Any) -> bytes:
    message = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return len(message).to_bytes(_LENGTH_BYTES) + message


def _read(stream: IO[bytes]) -> bytes:
    """One message, or nothing if the other end has gone."""
    length = int.from_bytes(stream.read(_LENGTH_BYTES))
    message = stream.read(length)
    return message if len(message) == length else b""
