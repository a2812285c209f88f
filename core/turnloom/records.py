"""A game written down: the log's format, one record to a line."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self, get_args

import attrs
import cattrs
from attrs import frozen
from cattrs.gen import make_dict_unstructure_fn

from turnloom import jsons
from turnloom.data import checksum, from_data, to_data
from turnloom.endings import ENDLESS, MAX_MOVES, Forfeit, Stopped, final_outcome
from turnloom.errors import RecordError, UsageError
from turnloom.protocols import Data, Deal, Game, Outcome, State
from turnloom.rng import choose_seed, derive_seed, derive_seeds

FORMAT, FORMAT_WITH_META, FORMAT_WITH_NEW_VERDICTS = 1, 2, 3
"""A record is written in the lowest format that can hold it, so that it opens in as many releases as possible."""
MAX_LINE = 2**20  # characters
MAX_META = 2**18  # bytes of JSON


@frozen
class Run:
    """A game's place in a run. Every seed of that game follows from it, one way."""

    seed: int
    index: int

    @property
    def game_seed(self) -> int:
        return derive_seed(self.seed, self.index, "game")

    def agent_seed(self, player: int) -> int:
        return derive_seed(self.seed, self.index, "agent", player)

    @staticmethod
    def seeds_of(seed: int, indexes: Sequence[int], players: int) -> tuple[list[int], list[list[int]]]:
        """Many games' seeds at once; and their bots', by seat."""
        games, *seats = (
            derive_seeds(str(seed), indexes, end) for end in ("game", *[f"agent/{seat}" for seat in range(players)])
        )
        return games, seats


@frozen
class Claim:
    """An outcome as a record states it. A typed record may leave any part out."""

    winners: tuple[int, ...] | None = None
    scores: tuple[float, ...] | None = None
    payoffs: tuple[float, ...] | None = None
    reason: str | None = None

    def agrees_with(self, outcome: Outcome) -> bool:
        stated = self.winners, self.scores, self.payoffs, self.reason
        return stated == (outcome.winners, outcome.scores, outcome.payoffs, outcome.reason) or (
            (self.winners is None or sorted(self.winners) == sorted(outcome.winners))
            and (self.reason is None or self.reason.strip().lower() == outcome.reason)
            and _close(self.scores, outcome.scores)
            and _close(self.payoffs, outcome.payoffs)
        )


def _close(claimed: Sequence[float] | None, true: Sequence[float]) -> bool:
    return claimed is None or (len(claimed) == len(true) and all(map(math.isclose, claimed, true, strict=True)))


@frozen(kw_only=True)
class Record:
    """One game as a log holds it. Only `format`, `game` and `moves` are required; `verify` checks all the rest.

    Reading one raises RecordError.

    >>> Record.from_json('{"format": 1, "game": "master", "moves": ["guess 1123"]}').moves
    ('guess 1123',)
    """

    format: int
    game: str
    rules: int | None = None
    options: Mapping[str, Any] = attrs.field(factory=dict)
    seed: int = 0
    setup: Mapping[str, Any] | None = None
    agents: tuple[str, ...] | None = None
    moves: tuple[str, ...]
    forfeit: Forfeit | None = None
    outcome: Claim | None = None
    run: Run | None = None
    digest: str | None = None
    meta: Mapping[str, Any] | None = None
    """The writer's own. It is outside the digest, and nothing in it is checked."""

    def __attrs_post_init__(self) -> None:
        choose_seed(self.seed)
        if len(self.moves) > MAX_MOVES:
            raise UsageError(f"a record holds at most {MAX_MOVES:,} moves, not {len(self.moves):,}")
        if self.meta is not None:
            _check_meta(self.meta, self.format)

    @classmethod
    def from_data(cls, data: object) -> Self:
        version = data.get("format") if isinstance(data, dict) else None
        if type(version) is int and not FORMAT <= version <= FORMAT_WITH_NEW_VERDICTS:
            raise RecordError("unknown-format", f"this release reads formats 1 to 3, not {version}")
        try:
            return from_data(data, cls)
        except UsageError as error:
            raise RecordError("bad-record", f"not a record: {error}") from None

    @classmethod
    def from_json(cls, line: str | bytes) -> Self:
        if len(line) > MAX_LINE:
            raise RecordError("line-too-long", f"a line holds at most {MAX_LINE:,} characters")
        try:
            return cls.from_data(jsons.loads(line))
        except jsons.JSONDecodeError as error:
            raise RecordError("bad-json", f"not JSON at column {error.colno}: {error.msg}") from None

    def with_meta(self, meta: Data) -> Self:
        """The record with these keys added to its `meta`. Raises UsageError."""
        if not meta:
            return self
        return attrs.evolve(
            self, format=max(self.format, FORMAT_WITH_META), meta={**(self.meta or {}), **to_data(meta)}
        )

    def to_data(self) -> Data:
        """The keys that the record states."""
        return _write_record(self)

    def to_json(self) -> str:
        """The record's line in a log, without the newline."""
        return jsons.dumps(_write_record(self)).decode()


def _check_meta(meta: Data, version: int) -> None:
    if version < FORMAT_WITH_META:
        raise UsageError(f"a record with meta has format {FORMAT_WITH_META} or later, not {version}")
    try:
        size = len(jsons.dumps({"meta": meta}))
    except TypeError as error:
        raise UsageError(f"meta must be plain JSON, nested at most 250 deep: {error}") from None
    if size > MAX_META:
        raise UsageError(f"meta holds at most {MAX_META:,} bytes, not {size:,}")


def _is_plain_data(cls: Any) -> bool:
    return not any(map(attrs.has, get_args(cls) or [cls]))


def _stated_fields(cls: Any) -> Callable[[Any], dict[str, Any]]:
    """A record leaves out what is None. The keys keep their order, as a seed must give the same bytes."""
    write = make_dict_unstructure_fn(cls, _writer)
    return lambda value: {key: item for key, item in write(value).items() if item is not None}


_writer = cattrs.Converter()
_writer.register_unstructure_hook_func(_is_plain_data, cattrs.fns.identity)
_writer.register_unstructure_hook_factory(attrs.has, _stated_fields)
_write_record = _stated_fields(Record)


def record(
    state: State,
    *,
    agents: Sequence[str] | None = None,
    forfeit: Forfeit | None = None,
    run: Run | None = None,
    meta: Data | None = None,
) -> Record:
    """Write down a game, finished or not. `resume` gives the state back.

    The record holds the seed, so keep it from the players until the end.

    >>> state = turnloom.load("duel").start()
    >>> turnloom.resume(record(state).to_json()) == state
    True
    """
    if isinstance(state, Stopped):
        state, forfeit = state.position, state.forfeit
    outcome = final_outcome(state, forfeit)
    moves = [str(step.move) for step in state.history]
    written = write_down(state.game, state.deal, moves, outcome, agents=agents, forfeit=forfeit, run=run)
    return written.with_meta(meta or {})


def write_down(
    game: Game,
    deal: Deal,
    moves: Sequence[str],
    outcome: Outcome | None,
    *,
    agents: Sequence[str] | None = None,
    forfeit: Forfeit | None = None,
    run: Run | None = None,
) -> Record:
    """A record of a game that was played without states, as compiled rules play."""
    if not getattr(deal, "recordable", True):
        raise UsageError("this sampled state cannot be recorded: no seed would deal its past again")
    options = options_of(game)
    is_endless = outcome is not None and outcome.reason == ENDLESS and len(moves) == MAX_MOVES
    is_new_verdict = is_endless or (forfeit and forfeit.out) or getattr(game, "has_new_verdicts", False)
    return Record(
        format=FORMAT_WITH_NEW_VERDICTS if is_new_verdict else FORMAT,
        game=game.name,
        rules=game.rules,
        options=options,
        seed=deal.seed,
        setup=deal.setup if deal.pinned else None,
        agents=None if agents is None else tuple(agents),
        moves=tuple(moves),
        forfeit=forfeit,
        outcome=Claim(outcome.winners, outcome.scores, outcome.payoffs, outcome.reason) if outcome else None,
        run=run,
        digest=digest(game, options, deal.seed, deal.digest, moves),
    )


def options_of(game: Game) -> dict[str, Any]:
    """Every option that has a value, so that a record outlives a change of defaults."""
    return {key: value for key, value in to_data(game.options).items() if value is not None}


def digest(game: Game, options: Data, seed: int, deal: str, moves: Sequence[str]) -> str:
    """A record's checksum. `deal` is the deal's digest."""
    return checksum([game.name, game.rules, options, seed, deal, moves])
