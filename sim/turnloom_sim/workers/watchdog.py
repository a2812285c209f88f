"""Stopping on Ctrl-C even in compiled code, which Python cannot interrupt.

Unmarked rules look for signals themselves. This covers the rest: a function marked `@portable`, or a long search.
"""

import os
import signal
import socket
from functools import cache
from threading import Event, Thread, current_thread, main_thread

_PATIENCE_SECONDS = 1
_INTERRUPTED = 130
_answered = Event()


def stop_on_signals() -> None:
    """Make a request to stop, or a closed terminal, a Ctrl-C; and exit if the program cannot answer one in a second."""
    if current_thread() is not main_thread():  # which alone gets signals
        return
    for number in (signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):  # under `nohup`, one is ignored
            signal.signal(number, _interrupt)
    signal.set_wakeup_fd(_watched_socket().fileno(), warn_on_full_buffer=False)


def _interrupt(*_: object) -> None:
    _answered.set()
    raise KeyboardInterrupt


@cache
def _watched_socket() -> socket.socket:
    """Return a socket for the numbers of signals. The interpreter writes them at once, whatever it is running."""
    reading, writing = socket.socketpair()
    writing.setblocking(False)
    Thread(target=_watch, args=(reading,), daemon=True).start()
    return writing


def _watch(signals: socket.socket) -> None:
    while numbers := signals.recv(64):
        if any(signal.getsignal(number) is _interrupt for number in numbers):  # a server has handlers of its own
            if not _answered.wait(_PATIENCE_SECONDS):
                os._exit(_INTERRUPTED)  # every file that we write survives a kill
            _answered.clear()
