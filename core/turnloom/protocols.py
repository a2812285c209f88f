"""What every game provides. A move takes one road: text -> Action -> State.apply -> Observation -> Agent."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, ClassVar, Protocol, Self

from attrs import field, frozen

Data = Mapping[str, Any]
"""A JSON object."""

type Action = Any
"""A small hashable value, of the game's own type, whose `str` is its notation."""


@frozen
class Turn:
    """Who moves now, and how many moves came before. Both count from 0."""

    player: int
    number: int


@frozen(cache_hash=True)
class Outcome:
    """How a game ended. `scores` is the game's own tally; `payoffs` run from 0 to 1, higher is better."""

    winners: tuple[int, ...] = field(converter=tuple[int, ...])
    scores: tuple[float, ...] = field(converter=tuple[float, ...])
    payoffs: tuple[float, ...] = field(converter=tuple[float, ...])
    reason: str


@frozen
class Step:
    """A past move, and what came of it."""

    player: int
    move: Action
    result: Data = field(hash=False)

    def to_data(self) -> Data:
        return {"player": self.player, "move": str(self.move), "result": self.result}


class Deal(Protocol):
    """How a game began. It is secret: no observation leads to it.

    In a sampled state whose past no seed would give, as after a second deal, give it a false `recordable`.
    """

    @property
    def seed(self) -> int: ...

    @property
    def pinned(self) -> bool:
        """Whether a setup was given in place of the seed's."""

    @property
    def setup(self) -> Data:
        """The setup that pins this deal."""

    @property
    def digest(self) -> str:
        """A checksum of the setup that never changes between releases, such as `checksum(self.setup)`."""


class Progress(Protocol):
    """Where a game stands: in a state as the referee sees it, in an observation as one player does."""

    @property
    def turn(self) -> Turn | None:
        """None after the end."""

    @property
    def outcome(self) -> Outcome | None:
        """None until the end."""

    @property
    def history(self) -> Sequence[Step]: ...


# Where the game is known only by its name, its own types are `Any`.
class State[ObservationT = Any](Progress, Protocol):
    """A whole position, secrets included. Immutable, hashable and picklable."""

    @property
    def game(self) -> Game: ...

    @property
    def deal(self) -> Deal: ...

    def apply(self, action: Any) -> Self:
        """The state after the move of the player whose turn it is. Raises IllegalAction."""

    def observe(self, player: Any) -> ObservationT:
        """What that seat may know. The built-in games, and all on the engine, take None for a spectator."""


class Observation[ActionT = Any](Progress, Protocol):
    """All that one player may know, and nothing else. Picklable, and equal whenever that knowledge is."""

    @property
    def player(self) -> int: ...

    @property
    def actions(self) -> Sequence[ActionT]:
        """This player's legal moves now. There may be millions: `len`, indexing and `in` are cheap."""

    def sample(self, rng: Random) -> State:
        """A state that agrees with this observation, each possible deal equally likely."""


class Game[StateT = State, ActionT = Any](Protocol):
    """A set of rules with its options chosen. It is public, so it never holds a deal."""

    name: ClassVar[str]
    title: ClassVar[str]
    rules: ClassVar[int]
    """Rises whenever a record could replay differently."""
    options_type: ClassVar[Any]
    """A frozen attrs class, whose fields are made with `option`."""

    def __init__(self, options: Any) -> None: ...

    @property
    def options(self) -> Any: ...

    @property
    def players(self) -> int: ...

    def start(self, seed: int | None = None, setup: Data | None = None) -> StateT:
        """Deal from the seed (see `choose_seed`), or as `setup` says. Raises SetupError."""

    def parse(self, text: str) -> ActionT:
        """Read a move's notation. Raises NotationError."""


class Agent(Protocol):
    """A bot, made once per game and seat."""

    def act(self, observation: Any) -> Action: ...
