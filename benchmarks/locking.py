"""The benchmarks of a designer's pack."""

from argparse import Namespace
from pathlib import Path
from uuid import uuid4

import orjson

from timing import Rows, sim


def _series(count: int, smallest: int = 144) -> str:
    """Its id is new, and so are its deals."""
    return f'[[levels]]\nid = "{uuid4().hex}"\ncount = {count}\ntarget = [0.95, 0.3]\ntiles = [{smallest}, 144]\n'


def packs_locking(folder: Path, peers: Namespace) -> Rows:
    pack, series = folder / "new.toml", _series(999)
    level = '[[levels]]\nid = "last"\ntemplate = "turtle"\ntiles = 144\ntarget = {}\n'
    pack.write_text(series + level.format(0.5))
    yield "`sim eram lock`, 1,000 new levels of about 144 tiles", f"{sim('eram lock --jobs 1', pack).cpu:.0f} s"
    levels = orjson.loads(sim("run eram --playouts 2000 --jobs 1 --json --pack", pack).output)["levels"]
    misses = sorted(abs(each["win_rate"] - each["target"]) for each in levels)
    tiles = sum(each["tiles"] for each in levels) / len(levels)
    yield (
        "their misses over 2,000 playouts: median, 99th percentile; mean tiles",
        f"{misses[500]:.3f}, {misses[990]:.3f}; {tiles:.0f}",
    )
    pack.write_text(series + level.format(0.6))
    yield "one edited, and locked again", f"{sim('eram lock --jobs 1', pack).cpu:.1f} s"
    pack = folder / "like-ours.toml"
    pack.write_text(_series(500, smallest=66))  # the built-in levels have 105 tiles on average
    sim("eram lock --jobs 1", pack)
    locked, built_in = (sim("run eram --levels 1-500 --jobs 1", *more, repeat=5).cpu for more in (("--pack", pack), ()))
    yield "validating a locked pack of 500; the 500 built-in levels", f"{locked:.1f} s; {built_in:.1f} s"


DRILLS = (packs_locking,)
