"""Bots that another process could not import: a file on this machine, or a class of the running script."""

import atexit
import os
import pickle
import shutil
import sys
import tempfile
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Self

from attrs import field, frozen

from turnloom import UsageError
from turnloom.errors import describe
from turnloom_sim.bots.names import COMMAND, source_of


@frozen
class Shipment:
    files: Mapping[str, tuple[str, bytes]] = field(factory=dict)
    """By bot: its file's name, and its contents."""
    classes: Mapping[str, bytes | str] = field(factory=dict)
    """Those of `__main__` by name, pickled whole; or why one cannot be."""
    names: Mapping[str, str] = field(factory=dict)
    """By bot: its name on this machine, once its file is `saved`."""
    folder: str | None = field(factory=os.getcwd)
    """Where the run began. A bot may change the current folder, which must not move the next one's files."""

    @classmethod
    def of(cls, game: str, bots: Iterable[str], *, remote: bool) -> Self:
        files, classes = {}, {}
        for bot in bots:
            source, name = ("", "") if bot.startswith(COMMAND) else source_of(game, bot)
            if source == "__main__":
                classes[name.partition(".")[0]] = _pickled(name.partition(".")[0])
            elif remote and source.endswith(".py"):
                files[bot] = source, Path(source).read_bytes()
        return cls(files, classes)

    def saved(self) -> Self:
        """With the files written to this machine, where they stay until this process ends."""
        names = {bot: bot.replace(name, _saved(name, source), 1) for bot, (name, source) in self.files.items()}
        return type(self)({}, self.classes, names, self.folder if self.folder and Path(self.folder).is_dir() else None)

    def unpack(self, bot: str) -> str:
        """Make the bot importable in this process, and give its name here."""
        for name, pickled in self.classes.items():
            if not hasattr(sys.modules["__main__"], name):
                if isinstance(pickled, str):
                    raise UsageError(f"cannot send __main__:{name} to a worker, so move it to a file: {pickled}")
                setattr(sys.modules["__main__"], name, pickle.loads(pickled))
        return (self.saved() if self.files else self).names.get(bot, bot)


def _pickled(name: str) -> bytes | str:
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(getattr(sys.modules["__main__"], name)))
    except Exception as error:
        return describe(error)


@cache
def _saved(name: str, source: bytes) -> str:
    if Path(name).is_file() and Path(name).read_bytes() == source:  # there it can import its neighbours
        return name
    path = Path(tempfile.mkdtemp(prefix="turnloom-"), Path(name).name)
    atexit.register(shutil.rmtree, path.parent, ignore_errors=True)
    path.write_bytes(source)
    return str(path)
