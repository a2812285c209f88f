"""The duel's options. They are public: bots see them."""

from attrs import frozen

from turnloom import option


@frozen
class Options:
    # At 13 moves a round, more would not fit in a record.
    max_rounds: int = option(100, "then the game ends without a winner", within=range(1, 751))
