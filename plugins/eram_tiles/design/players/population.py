"""Who plays: all that a forecast assumes, and the file that holds it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import attrs
import numpy as np
from attrs import frozen

from eram_tiles.design.files import naming, parse_toml, read_text
from eram_tiles.levels.locks import Grants
from turnloom import UsageError, from_data, option

_GROWTH_LEVELS = 100


def _number(default: float, about: str, highest: float, lowest: float = 0) -> Any:
    def check(_: object, field: attrs.Attribute[float], value: float) -> None:
        if not lowest <= value <= highest:
            raise UsageError(f"{field.name} must be from {lowest:,} to {highest:,}, not {value}")

    return attrs.field(default=default, validator=check, metadata={"about": about})


@frozen
class Economy:
    """What is None is as the campaign has it."""

    undos: int | None = option(None, "for a new player", within=range(1001))
    hints: int | None = option(None, "for a new player", within=range(1001))
    shuffles: int | None = option(None, "for a new player", within=range(1001))
    every: int | None = option(None, "levels, for one more of each; 0 for never", within=range(10_001))

    def over(self, other: Self) -> Self:
        return attrs.evolve(other, **{key: value for key, value in attrs.asdict(self).items() if value is not None})

    @classmethod
    def of(cls, grants: Grants) -> Self:
        return cls(grants.first, grants.first, grants.first, grants.every)

    def __str__(self) -> str:
        more = f"one more of each every {self.every} levels" if self.every else "no more"
        return f"undos {self.undos}, hints {self.hints} and shuffles {self.shuffles} at first, and {more}"


@frozen
class Population:
    skill: float = _number(0.4, "the mean at level 1, as the `player` bot's option", 1)
    skill_spread: float = _number(0.15, "its standard deviation", 1)
    skill_growth: float = _number(0.1, f"the share of the gap to 1 that {_GROWTH_LEVELS} levels close", 1)
    tool_use: float = _number(0.9, "the share of attempts in which a player is willing to spend tools", 1)
    persistence: float = _number(30, "the median player quits after one lost attempt in so many", 10_000, 1)
    persistence_spread: float = _number(1.0, "the standard deviation of its logarithm", 5)
    boredom: float = _number(0.003, "the chance of quitting after a level that was won at the first try", 1)
    fitted_to: int = option(0, "real attempts; 0 means that all of the above is assumed", within=range(10**12))
    tools: Economy = attrs.field(factory=Economy)

    def first_skills(self, count: int, rng: np.random.Generator) -> Any:
        return rng.normal(self.skill, self.skill_spread, count).clip(0, 1)

    def lines(self) -> Iterator[str]:
        """As its file."""
        for field in attrs.fields(Population)[:-1]:
            yield f"{f'{field.name} = {round(getattr(self, field.name), 4)}':26}# {field.metadata['about']}\n"
        yield "\n[tools]                   # those left out are as the campaign has them\n"
        for field in attrs.fields(Economy):
            value = getattr(self.tools, field.name)
            said = (
                f"# {field.name} = {getattr(Economy.of(Grants()), field.name)}"
                if value is None
                else f"{field.name} = {value}"
            )
            yield f"{said:26}# {field.metadata['about']}\n"


def grown(first_skills: Any, growth: float, level: Any) -> Any:
    """The skills of those players at a level."""
    return 1 - (1 - first_skills) * (1 - growth) ** ((level - 1) / _GROWTH_LEVELS)


def read_population(path: Path | None) -> Population:
    """Raises UsageError."""
    if path is None:
        return Population()
    with naming(path):
        return from_data(parse_toml(read_text(path)), Population)
