"""ERAM's options. They are public: bots see them."""

from typing import Literal

from attrs import frozen

from turnloom import option

MAX_LEVEL = 10**9
TOOLS = ("undos", "hints", "shuffles")
_COUNTS = range(10**6 + 1)


@frozen
class Options:
    level: int = option(1, "which board", within=range(1, MAX_LEVEL + 1))
    deal: Literal["level", "seed"] = option("level", "the level's public board, or a fresh one from the seed")
    blocking: Literal["strict", "classic"] = option("strict", "whether neighbours above and below block too")
    tray: Literal["singles", "pairs"] = option("singles", "whether a lone tile may wait in the tray")
    undos: int = option(0, "tools in hand", within=_COUNTS)
    hints: int = option(0, "tools in hand", within=_COUNTS)
    shuffles: int = option(0, "tools in hand", within=_COUNTS)

    @property
    def pairs_only(self) -> bool:
        return self.tray == "pairs"

    @property
    def has_tools(self) -> bool:
        return bool(self.undos or self.hints or self.shuffles)
