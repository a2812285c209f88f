"""A child process that answers requests on its standard streams, and can be killed with all that it started."""

import os
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from math import inf
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO

import psutil

EXIT_TIMEOUT_SECONDS = 5
_WATCH_SECONDS = 0.5


class Child:
    """`read` takes one reply from the child's output. Raises OSError if the command cannot be started."""

    def __init__(
        self,
        command: Sequence[str],
        read: Callable[[IO[bytes]], bytes],
        environment: Mapping[str, str] = {},
        folder: str | None = None,
        descriptors: Sequence[int] = (),
    ) -> None:
        # In a session of its own it gets no Ctrl-C, and what it starts can be found again.
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **environment},
            cwd=folder,
            pass_fds=descriptors,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._requests: SimpleQueue[bytes] = SimpleQueue()
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        self.alive = True
        Thread(target=self._relay, args=(read,), daemon=True).start()

    def ask(self, request: bytes, seconds: float | None = None) -> bytes:
        """The reply, which is empty if the child has ended. One that is late is killed, with a TimeoutError."""
        if not self.alive:
            return b""
        self._requests.put(request)
        deadline, ended = time.monotonic() + (inf if seconds is None else seconds), False
        while (left := deadline - time.monotonic()) > 0:
            with suppress(Empty):
                return self._replies.get(timeout=min(left, _WATCH_SECONDS))
            if ended:  # and yet the pipe is open, as a process that it forked holds it
                self.kill()
                return b""
            ended = self._process.poll() is not None
        self.kill()
        raise TimeoutError

    def kill(self) -> None:
        if self.alive:
            self.alive = False
            kill_descendants(self._process.pid)
            self._process.kill()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(EXIT_TIMEOUT_SECONDS)
            self._requests.put(b"")
            self._replies.put(b"")

    def _relay(self, read: Callable[[IO[bytes]], bytes]) -> None:
        """In a thread, as a pipe can block for as long as any process holds its other end."""
        assert self._process.stdin and self._process.stdout
        with suppress(OSError), self._process.stdin as requests, self._process.stdout as replies:
            while request := self._requests.get():
                with suppress(OSError):  # it may have replied, and gone, without reading
                    requests.write(request)
                    requests.flush()
                self._replies.put(read(replies))
        self._replies.put(b"")


def kill_descendants(leader: int) -> None:
    """Kill all that a session's leader has started, even what has left its process group or lost its parent."""
    doomed: set[int] = set()
    with suppress(psutil.Error):
        doomed.update(child.pid for child in psutil.Process(leader).children(recursive=True))
    sessions = {leader, *doomed}
    for pid in psutil.pids() if hasattr(os, "getsid") else ():
        with suppress(OSError):
            if os.getsid(pid) in sessions:
                doomed.add(pid)
    for pid in doomed - {leader}:
        with suppress(psutil.Error):
            psutil.Process(pid).kill()
