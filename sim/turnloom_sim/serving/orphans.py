"""A killed server must leave no process behind, to keep its port or its memory."""

import multiprocessing
import signal
from multiprocessing.process import BaseProcess
from threading import Thread


def stop_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        Thread(target=_stop_after, args=(parent,), daemon=True).start()


def _stop_after(parent: BaseProcess) -> None:
    parent.join()
    signal.raise_signal(signal.SIGTERM)
