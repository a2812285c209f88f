"""Prints the figures of docs/performance.md, measured on one core with Numba's cache warm.

    python benchmarks/run.py [--only PATTERN] [--de-bondt COMMAND] [--mikemag COMMAND] [--other-python PYTHON]

Every run draws fresh seeds, so no input has been tuned to.
"""

import argparse
import re
import tempfile
from pathlib import Path

import btc
import codebreaker
import edits
import engines
import eram
import interfaces
import kit
import learning
import locking
import online
import players
import timing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", default="", help="only the benchmarks whose name matches this pattern")
    parser.add_argument(
        "--de-bondt",
        help="a command that reads a deal a line (`y x z face` per tile) and prints `win` or `loss` for each",
    )
    parser.add_argument("--mikemag", help="a command that takes `knuth` or `entropy`, and plays all of 5x8")
    parser.add_argument("--other-python", help="an interpreter with the `peers` dependency group installed")
    peers = parser.parse_args()
    timing.use_one_core()
    with tempfile.TemporaryDirectory() as folder:
        for benchmark in [
            each
            for area in (eram, players, locking, codebreaker, btc, engines, kit, learning, interfaces, online, edits)
            for each in area.BENCHMARKS
        ]:
            if re.search(peers.only, benchmark.__name__):
                for work, figure in benchmark(Path(folder), peers):
                    print(f"| {work} | {figure} |", flush=True)


if __name__ == "__main__":
    main()
