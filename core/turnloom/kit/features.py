"""The features through which a game helps general bots, assistants, tournaments and learning."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from attrs import frozen

from turnloom.features import Feature
from turnloom.protocols import Data

if TYPE_CHECKING:
    from turnloom.kit.learning import Batch, Encoding


@frozen
class AssistantReport:
    """What an assistant makes of some entries, for a program and for a person."""

    data: Data
    lines: Sequence[str]
    possible: bool = True
    """False if the entries contradict each other."""


class Assistant(Protocol):
    """Advises on a game played elsewhere. It keeps nothing: the simulator holds the entries."""

    def __init__(self, game: Any) -> None: ...

    @property
    def usage(self) -> str:
        """How to write entries."""

    def read(self, text: str) -> object:
        """One entry, whose `str` describes it. Raises UsageError or NotationError."""

    def advise(self, entries: Sequence[Any]) -> AssistantReport:
        """Raises UsageError if the last entry cannot be read together with the others."""


ASSIST = Feature[type[Assistant]]("assist", "an assistant")
ENCODING: Feature[type[Encoding]] = Feature("encoding", "an encoding")
BATCH: Feature[type[Batch]] = Feature("batch", "batches")

DEALS = Feature[Callable[[Any], tuple[int, Iterable[Data]]]]("deals", "--all")
"""From a game to the number of its setups, and them. If they are a Sequence, a run can begin at any."""

FAIR_OPTIONS = Feature[Data]("fair_options", "fair options")
"""Options that keep the deal secret. Tournaments and environments use them unless told otherwise."""

OBSERVATION_DATA = Feature[Any]("observation_data", "a type for its JSON")
"""A subclass of `kit.json_types.ObservationData`, with the keys that the observation's `to_data` adds."""

CONTEST_LEVEL = Feature[int]("contest_level", "a level for contests")
"""The level on which bots are ranked, unless one is given."""


def fair_options(game: str) -> dict[str, Any]:
    return dict(FAIR_OPTIONS.find(game) or {})
