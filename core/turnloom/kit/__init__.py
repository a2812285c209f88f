"""Tools for bulk work, shared by the simulator and the plugins. Playing a game imports none of them."""

import signal
from collections.abc import Callable

RARELY = 100_000
"""A threshold for the garbage collector. At its default, collections that free nothing take a fifth of a run."""


def on_termination(handler: Callable[..., object]) -> None:
    """Handle a request to stop and a closed terminal, unless they are ignored, as under `nohup`."""
    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, handler)
