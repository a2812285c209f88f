"""Codebreaker Master as a `turnloom.Game`."""

from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Any, ClassVar

from attrs import field, frozen

from codebreaker_master import notation
from codebreaker_master.notation import Guess, guesses
from codebreaker_master.observation import Observation
from codebreaker_master.options import Options
from codebreaker_master.rules import DIGITS, Clue, Row, Size, row_text
from codebreaker_master.state import Deal, State, first_state
from turnloom import NotationError, Outcome, SetupError, UsageError, choose_seed, from_data
from turnloom.errors import quote
from turnloom.kit.sequences import LazySequence
from turnloom.protocols import Data
from turnloom.rng import MAX_SEED, stream


@frozen
class _Setup:
    secret: str


@frozen
class Master:
    name: ClassVar[str] = "master"
    title: ClassVar[str] = "Codebreaker Master: find the secret row of pegs from black and white clues"
    rules: ClassVar[int] = 1
    options_type: ClassVar[type] = Options
    players: ClassVar[int] = 1

    options: Options
    size: Size = field(init=False, eq=False, repr=False)
    rows: int = field(init=False, eq=False, repr=False)
    _endings: list[Outcome] = field(init=False, eq=False, repr=False)
    """Item 0 is the loss; item N is the win in row N."""

    def __attrs_post_init__(self) -> None:
        rows = self.options.rows
        wins = [Outcome((0,), (used,), ((rows + 1 - used) / rows,), "solved") for used in range(1, rows + 1)]
        object.__setattr__(self, "size", self.options.size)
        object.__setattr__(self, "rows", rows)
        object.__setattr__(self, "_endings", [Outcome((), (rows,), (0.0,), "out-of-rows"), *wins])

    @cached_property
    def choices(self) -> list[Sequence[Guess]]:
        """The legal guesses in each row."""
        return [guesses(self.size, True)] * (self.rows - 1) + [guesses(self.size, False)]

    def start(self, seed: int | None = None, setup: Data | None = None) -> State:
        return first_state(self, self.deal(choose_seed(seed), setup))

    def parse(self, text: str) -> Row:
        return notation.parse(text)

    def deal(self, seed: int, setup: Data | None) -> Deal:
        if setup is None:
            return Deal(seed, False, self.size.draw(stream("master", seed)))
        try:
            secret = Row(notation.read_pegs(from_data(setup, _Setup).secret))
        except (UsageError, NotationError) as error:
            raise SetupError(f"impossible secret: {error}") from None
        pegs, colours, repeats = self.size
        if self.size.refusal(secret, holes=False) or self.size.repeats_too_often(secret.pegs):
            needs = f"{pegs} pegs of the colours 1-{DIGITS[colours]}, and at most {repeats} of each"
            raise SetupError(f"impossible secret {quote(secret.text)}: it needs {needs}")
        return Deal(seed, True, secret)

    def sample(self, view: Observation, rng: Random) -> State:
        from codebreaker_master.search.positions import position  # only now is Numba needed

        deal = Deal(rng.randint(0, MAX_SEED), True, position(self.size, view.rows).pick(rng))
        return State(view, deal, view.turn, view.outcome)

    def outcome_after(self, used: int, clue: Clue) -> Outcome | None:
        """How the game stands when this many rows are used, and the last earned this clue."""
        if clue.black == self.size.pegs:
            return self._endings[used]
        return self._endings[0] if used == self.rows else None

    def __reduce__(self) -> tuple[Any, ...]:
        return Master, (self.options,)


def every_deal(game: Master) -> tuple[int, Sequence[Data]]:
    """The `deals` feature."""
    return game.size.secrets, LazySequence(
        game.size.secrets, lambda index: {"secret": row_text(game.size.secret(index))}
    )
