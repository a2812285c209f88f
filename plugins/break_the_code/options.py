"""Break the Code's options. They are public: bots see them."""

from attrs import frozen

from break_the_code.rules import hand_size
from turnloom import option


@frozen
class Options:
    players: int = option(2, "how many", within=range(2, 5))
    max_turns: int = option(200, "moves, after which nobody wins", within=range(1, 9991))
    rematch: bool = option(False, "whether a tie is played off with a new deal")

    @property
    def hand_size(self) -> int:
        return hand_size(self.players)
