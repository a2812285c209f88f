"""Prints the figures of docs/performance.md, measured on one core with Numba's cache warm.

By default it measures the headline figures, in under ten minutes. Every run draws fresh seeds, so no input has been
tuned to.
"""

import argparse
import re
import tempfile
from pathlib import Path

import btc
import bundles
import classics_rules
import codebreaker
import edits
import engines
import eram
import hosting
import interfaces
import kit
import learning
import locking
import online
import players
import timing

AREAS = (
    eram, players, locking, codebreaker, btc, engines, classics_rules, kit, learning, interfaces, online, hosting,
    bundles, edits,
)  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--drills", action="store_true", help="all the others instead, which takes about an hour")
    parser.add_argument("--only", metavar="PATTERN", help="the benchmarks of either kind whose name matches")
    parser.add_argument(
        "--de-bondt",
        help="a command that reads a deal a line (`y x z face` per tile) and prints `win` or `loss` for each",
    )
    parser.add_argument("--mikemag", help="a command that takes `knuth` or `entropy`, and plays all of 5x8")
    parser.add_argument("--widman", help="widmaN's `mmstrat`")
    parser.add_argument("--other-python", help="an interpreter with the `peers` dependency group installed")
    peers = parser.parse_args()
    headline, drills = ([each for area in AREAS for each in getattr(area, kind, ())] for kind in ("HEADLINE", "DRILLS"))
    chosen = drills if peers.drills else headline
    if peers.only:
        chosen = [each for each in headline + drills if re.search(peers.only, each.__name__)]
    timing.use_one_core()
    with tempfile.TemporaryDirectory() as folder:
        for benchmark in chosen:
            for work, figure in benchmark(Path(folder), peers):
                print(f"| {work} | {figure} |", flush=True)


if __name__ == "__main__":
    main()
