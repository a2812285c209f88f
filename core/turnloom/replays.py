"""Playing a record again, and checking all that it claims."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate
from typing import Any

from attrs import frozen

from turnloom import jsons
from turnloom.data import to_data
from turnloom.endings import MAX_MOVES, RESIGNED, final_outcome, final_state, seats_out
from turnloom.errors import (
    IllegalAction,
    NotationError,
    NotPortable,
    OptionError,
    RecordError,
    RulesError,
    SetupError,
    UsageError,
)
from turnloom.portable import on_engine
from turnloom.protocols import Data, Game, Outcome, State
from turnloom.records import FORMAT_WITH_NEW_VERDICTS, Record, digest
from turnloom.registry import load

Source = Record | Data | str | bytes
"""A record, its JSON data, or its line."""

MAX_WORK = 100_000_000
"""The default limit on a replayed state's `work`: a few seconds."""


@frozen
class Replay:
    """How far a record got. `state` is the last one reached, and None if the game could not begin."""

    record: Record | None
    state: State | None
    outcome: Outcome | None
    error: RecordError | None

    def states(self) -> Iterator[State]:
        """From the first to the last one reached."""
        return states_before(self.state) if self.state else iter(())

    def to_data(self) -> Data:
        error, meta = self.error, self.record and self.record.meta
        return {
            "setup": self.state and self.state.deal.setup,
            "steps": self.state.history if self.state else [],
            "outcome": self.outcome,
            "error": error and {"move": error.move, "reason": error.reason, "detail": error.detail},
            **({"meta": meta} if meta else {}),
        }


def states_before(end: State) -> Iterator[State]:
    """Each state of a game, from its first up to and with this one."""
    start = end.game.start(end.deal.seed, end.deal.setup if end.deal.pinned else None)
    return accumulate(end.history, lambda state, step: state.apply(step.move), initial=start)


def replay(source: Source, *, compiled: bool = False, max_work: int = MAX_WORK) -> Replay:
    """Play a record as far as it goes. A fault is reported in the result, not raised.

    A game with costly moves counts their cost in its states' `work`. Past `max_work`, unless that is 0, the record
    is refused as `too-much-work`.
    """
    record = None
    try:
        record = _read(source)
        game = _game_of(record, compiled)
    except RecordError as error:
        return Replay(record, None, None, error)
    result = _replay(record, game, max_work)
    reason = result.error and result.error.reason
    is_old = record.format < FORMAT_WITH_NEW_VERDICTS
    if is_old and reason in ("wrong-outcome", "refused-rules") and hasattr(game, "for_old_logs"):
        as_written = _replay(record, game.for_old_logs(), max_work)
        return result if as_written.error and reason == "wrong-outcome" else as_written
    return result


def _replay(record: Record, game: Game, max_work: int) -> Replay:
    state = outcome = None
    try:
        state = _start(game, record)
        moves: list[str] = []
        for text in record.moves:
            try:
                action = game.parse(text)
                state = state.apply(action)
            except (NotationError, IllegalAction) as error:
                outcome, reason = state.outcome, getattr(error, "reason", "bad-notation")
                raise RecordError(reason, str(error), len(moves) + 1) from None
            except SetupError as error:
                raise RecordError("bad-setup", str(error), len(moves) + 1) from None
            moves.append(str(action))
            if getattr(state, "work", 0) > max_work > 0:
                detail = f"replaying it takes over {max_work:,} units of work; --max-work 0 lifts the limit"
                raise RecordError("too-much-work", detail, len(moves))
        outcome = state.outcome
        outcome = _ending(record, state)
        _check_claims(record, game, state.deal.digest, moves, outcome)
    except RecordError as error:
        return Replay(record, state, outcome, error)
    except (RulesError, NotPortable) as error:
        return Replay(record, None, None, RecordError("refused-rules", str(error)))
    return Replay(record, state, outcome, None)


def resume(source: Source, *, compiled: bool = False, max_work: int = MAX_WORK) -> State:
    """The state after a record's moves, in which the game is over if the record has a forfeit. Raises RecordError."""
    result = replay(source, compiled=compiled, max_work=max_work)
    if result.error:
        raise result.error
    assert result.state and result.record
    return final_state(result.state, result.record.forfeit)


def verify(source: Source, *, compiled: bool = False, max_work: int = MAX_WORK) -> Record:
    """The record, if all of it is true. Raises RecordError.

    >>> verify({"format": 1, "game": "master", "moves": ["guess 123"]})
    Traceback (most recent call last):
    turnloom.errors.RecordError: move 1: 'guess 123' is refused: wrong-length
    """
    record = _read(source)
    replay_briefly(record, compiled, max_work)
    return record


def replay_briefly(record: Record, compiled: bool, max_work: int) -> tuple[Game, str, Outcome | None]:
    """As `verify`, but it gives the game, the deal's digest and the outcome."""
    if compiled and not record.forfeit and len(record.moves) < MAX_MOVES:
        game = _game_of(record, compiled)
        with suppress(RecordError, RulesError, NotPortable):  # a full replay says why, or finds an old log's verdict
            if hasattr(game, "replay") and (ending := game.replay(record.seed, record.setup, record.moves)):
                _check_claims(record, game, ending[0], record.moves, ending[1])
                return game, ending[0], ending[1]
    state = resume(record, compiled=compiled, max_work=max_work)
    return state.game, state.deal.digest, state.outcome


def _read(source: Source) -> Record:
    if isinstance(source, Record):
        return source
    return Record.from_json(source) if isinstance(source, str | bytes) else Record.from_data(source)


def _game_of(record: Record, compiled: bool) -> Game:
    try:
        options = jsons.dumps(record.options)
    except TypeError as error:
        raise RecordError("bad-options", f"the options are not plain data: {error}") from None
    try:
        game = _load(record.game, options, compiled)
    except UsageError as error:
        raise RecordError("bad-options" if isinstance(error, OptionError) else "unknown-game", str(error)) from None
    if record.rules not in (None, game.rules):
        raise RecordError("unknown-rules", f"{game.name} has rules {game.rules} here, not {record.rules}")
    return game


@lru_cache(maxsize=1024)
def _load(name: str, options: bytes, compiled: bool) -> Game:
    """Keyed by JSON, in which 1, 1.0 and true differ."""
    return on_engine(load(name, **jsons.loads(options)), compiled)


def _start(game: Game, record: Record) -> State:
    try:
        return game.start(record.seed, record.setup)
    except SetupError as error:
        raise RecordError("bad-setup", str(error)) from None


def _ending(record: Record, state: State) -> Outcome | None:
    if not record.forfeit:
        return final_outcome(state)
    resigns = record.forfeit.cause == RESIGNED and record.forfeit.player in range(state.game.players)
    if not state.turn or not (resigns or state.turn.player == record.forfeit.player):
        raise RecordError("wrong-forfeit", f"player {record.forfeit.player} forfeits, but is not to move")
    if record.forfeit.out is not None and record.forfeit.out != (out := seats_out(state)):
        raise RecordError("wrong-forfeit", f"the seats that are out are {list(out)}, not {list(record.forfeit.out)}")
    return final_outcome(state, record.forfeit)


def _check_claims(record: Record, game: Game, deal: str, moves: Sequence[str], outcome: Outcome | None) -> None:
    if record.outcome and not (outcome and record.outcome.agrees_with(outcome)):
        truth = f"the outcome is {jsons.dumps(to_data(outcome)).decode()}" if outcome else "the game is not over"
        raise RecordError("wrong-outcome", f"the claimed outcome is untrue: {truth}")
    if record.agents is not None and len(record.agents) != game.players:
        raise RecordError("wrong-agents", f"{len(record.agents)} agents are named for {game.players} seat(s)")
    if record.digest is not None:
        # Only the options that the record names count, so a game can gain options later.
        options: dict[str, Any] = {key: getattr(game.options, key) for key in record.options}
        if record.digest.strip().lower() != digest(game, options, record.seed, deal, moves):
            raise RecordError("wrong-digest", "the options, seed, deal or moves are not those of the digest")
    if record.run and record.run.game_seed != record.seed:
        raise RecordError("wrong-run", "the seed does not follow from the run's seed and the game's index")
