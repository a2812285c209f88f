"""Master's options. They are public: bots see them."""

from typing import Any, Literal

from attrs import Factory, frozen

from codebreaker_master.rules import MAX_COLOURS, MAX_PEGS, Size
from turnloom import UsageError, option

MAX_ROWS = 100
MAX_SECRETS = 20_000_000

_LEVELS = {
    "easy": {"pegs": 4, "colours": 6, "rows": 10, "repeats": 1},
    "intermediate": {"pegs": 5, "colours": 8, "rows": 10, "repeats": 1},
    "hard": {"pegs": 6, "colours": 9, "rows": 20, "repeats": 2},
    "extreme": {"pegs": 7, "colours": 10, "rows": 30, "repeats": 3},
}


def _override(name: str, about: str, most: int) -> Any:
    default = Factory(lambda options: _LEVELS[options.level][name], takes_self=True)
    return option(default, f"{about}, in place of the level's", within=range(1, most + 1))


@frozen
class Options:
    level: Literal["easy", "intermediate", "hard", "extreme"] = option("easy", "sets the four numbers below")
    pegs: int = _override("pegs", "the length of a row", MAX_PEGS)
    colours: int = _override("colours", "how many colours", MAX_COLOURS)
    rows: int = _override("rows", "how many guesses", MAX_ROWS)
    repeats: int = _override("repeats", "the most of one colour in the secret", MAX_COLOURS)

    @property
    def size(self) -> Size:
        return Size(self.pegs, self.colours, min(self.repeats, self.pegs))

    def __attrs_post_init__(self) -> None:
        if not self.size.secrets:
            raise UsageError(
                f"{self.pegs} pegs cannot be filled from {self.colours} colours with at most {self.repeats} of each"
            )
        if self.size.secrets > MAX_SECRETS:
            raise UsageError(f"this size has {self.size.secrets:,} secrets, and the limit is {MAX_SECRETS:,}")
