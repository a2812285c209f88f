"""Whole games with no `State` for each move: for long runs, long logs, and measuring a deal."""

from array import array
from collections.abc import Mapping, Sequence
from itertools import accumulate, chain, compress
from typing import TYPE_CHECKING, Any, NamedTuple

from turnloom.endings import MAX_MOVES, level_outcome
from turnloom.engine import loops
from turnloom.engine.answers import Answers
from turnloom.engine.fields import WORD_BYTES
from turnloom.engine.policies import Chooser, Policy, seat_policies
from turnloom.engine.positions import Position, position_at
from turnloom.engine.running import buffer, kernel, room_for_moves, words_in
from turnloom.errors import NotationError, SetupError, TurnloomError, UsageError
from turnloom.portable import Buffer, Ints
from turnloom.protocols import Data, Outcome
from turnloom.rng import streams

if TYPE_CHECKING:
    from turnloom.engine.games import Game

_MOVES_A_GAME = 100
"""Room is made for about so many. Longer games only take more calls."""


class Games(NamedTuple):
    """The results of many games, with an item for each. To learn why a game has no outcome, play it through `State`."""

    outcomes: list[Outcome | None]
    lengths: list[int]
    deals: Sequence[Any]
    moves: list[Sequence[str]]
    """Each game's moves in notation. `moves` and `deals` are filled only if `written` was asked for."""


def play_many(
    game: Game,
    seeds: Sequence[int],
    setups: Sequence[Data | None],
    choosers: Sequence[Chooser],
    bot_seeds: Sequence[Sequence[int]],
    *,
    written: bool,
    answers: Answers | None = None,
    opening: tuple[int, Sequence[int]] | None = None,
) -> Games:
    """The very games that `turnloom.play` would give, on the game's engine.

    `bot_seeds` are by seat, then by game. `answers` serves any seat that is `loops.RECALLED`. An `opening` is
    a number of moves that `random` makes first, for all seats, and its seed in each game.
    """
    count, compiled = len(seeds), game.is_compiled
    first_rows, starts, deals = _dealt(game, seeds, setups, written)
    like = max([deal.words for deal in deals], key=len) if deals else game.blank
    limit = MAX_MOVES - (opening[0] if opening else 0)
    players = seat_policies(choosers, game.position_type(like), compiled, answers.table if answers else None)
    moves = buffer(room_for_moves(game.position_type(like)), compiled)
    openings = _opened(game, like, first_rows, starts, moves, *opening) if opening else []
    played = buffer((MAX_MOVES + _MOVES_A_GAME * count) * written, compiled)
    games, waiting = Games([None] * count, [0] * count, deals, [()] * count), list(range(count))
    next_move = loops.played_or_recalled_move if answers else loops.played_move
    play = kernel(loops.play_all, game.position_type, compiled, next_move)
    while waiting:
        rows = buffer(bytes(first_rows), compiled) if answers else first_rows
        begun = buffer([starts[each] for each in waiting], compiled)
        seeded = buffer([seat[each] for seat in bot_seeds for each in waiting], compiled)
        lengths = buffer(len(waiting), compiled)
        summaries = buffer((2 + 2 * game.players) * len(waiting), compiled, "d")
        done = play(like, rows, begun, seeded, players, moves, played, limit, lengths, summaries)
        tried, waiting = waiting[:done], waiting[done:]
        _note(games, tried, game, lengths.tolist(), bytes(summaries), played if written else None)
        if answers and (stuck := [each for each in tried if games.lengths[each] == loops.FAILED]):
            first, words = game.first_state(deals[0] if deals else game.deal(0, None)), words_in(rows)
            helped = answers.learn(first, [position_at(first.position, words, starts[each]) for each in stuck])
            waiting += compress(stuck, helped)
    for place, first_moves in enumerate(openings):
        games.lengths[place] += len(first_moves) if games.lengths[place] != loops.FAILED else 0
        games.moves[place] = (
            [*map(game.notations.texts.__getitem__, first_moves), *games.moves[place]] if written else ()
        )
    if game.players > 1 and MAX_MOVES in games.lengths:
        for place, length in enumerate(games.lengths):
            games.outcomes[place] = games.outcomes[place] or (level_outcome(game) if length == MAX_MOVES else None)
    return games


def _opened(game: Game, like: bytes, rows: Any, starts: Ints, moves: Buffer, size: int, seeds: Ints) -> list[list[int]]:
    compiled = game.is_compiled
    played, lengths = buffer(size * len(seeds), compiled), buffer(len(seeds), compiled)
    given = buffer(list(starts), compiled), buffer(list(seeds), compiled), buffer(4, compiled), moves, played, lengths
    kernel(loops.open_all, game.position_type, compiled)(like, rows, *given)
    numbers = played.tolist()
    return [numbers[size * place : size * place + length] for place, length in enumerate(lengths.tolist())]


def _note(games: Games, places: list[int], game: Game, lengths: list[int], summaries: bytes, played: Any) -> None:
    """What `loops.play_all` wrote of the games at these places."""
    size = len(summaries) // len(lengths)
    for place, length, at in zip(places, lengths, range(0, len(summaries), size), strict=False):
        games.lengths[place], games.outcomes[place] = length, game.read_summary(summaries[at : at + size])
    if played is not None:
        ends = list(accumulate([max(0, length) for length in lengths], initial=0))
        texts = list(map(game.notations.texts.__getitem__, played[: ends[-1]].tolist()))
        for place, start, end in zip(places, ends, ends[1:], strict=False):
            games.moves[place] = texts[start:end]


def replay_moves(game: Game, seed: int, setup: Data | None, moves: Sequence[str]) -> tuple[str, Outcome | None] | None:
    """See `Game.replay`."""
    try:
        numbers, deal = array("q", list(map(game.notations.numbers.__getitem__, moves))), game.deal(seed, setup)
        made, summary = _follow(game.position_type, bytearray(deal.words), game.players, numbers, game.is_compiled)
        return (deal.digest, game.read_summary(summary)) if made == len(moves) else None
    except NotationError, SetupError, LookupError, ArithmeticError:
        return None


def follow(position: Position, moves: Ints, compiled: bool) -> int:
    """Make these moves in a position that is in a `bytearray`. Returns how many were made before one was refused."""
    return _follow(type(position), position.words.obj, position.players, array("q", moves), compiled)[0]


def final_values(
    position: Position,
    policy: type[Policy],
    games: int,
    rng: Buffer,
    watched: Sequence[int],
    compiled: bool,
    varied: Mapping[int | str, Sequence[float]] | None = None,
) -> list[list[int]]:
    """Play one position many times, with every seat on one policy. For each `watched` word, give its last values.

    `varied` gives a value for each game: to a word by its place, or to an option of the policy by its name. The first
    seat goes on drawing from `rng`, and each game has luck of its own.
    """
    rules, words, varied = type(position), bytes(position.words), varied or {}
    if not all(key in range(len(position.words)) for key in (*watched, *varied.keys() - policy.defaults.keys())):
        raise UsageError("name a word by position.place_of, and an option as the policy does")
    if any(len(values) != games for values in varied.values()):
        raise UsageError("what is varied needs one value for each game")
    places = [~list(policy.defaults).index(key) if isinstance(key, str) else key for key in varied]
    players = seat_policies([(policy, {})] * position.players, position, compiled)
    for seat, stream in enumerate(players.streams):
        stream[:] = buffer([word ^ seat for word in rng], compiled)
    luck = buffer([word ^ position.players for word in rng], compiled)
    changes = buffer(places, compiled), buffer(list(chain(*varied.values())), compiled, "d")
    moves, finals = buffer(room_for_moves(position), compiled), buffer(len(watched) * games, compiled)
    given = buffer(words, compiled), players, moves, changes, buffer(list(watched), compiled), games, luck, finals
    if not kernel(loops.repeat, rules, compiled)(bytearray(words), *given):
        raise TurnloomError("the policy raised, or moved illegally")
    rng[:] = array("q", players.streams[0].tolist())
    return [finals[index * games : (index + 1) * games].tolist() for index in range(len(watched))]


def _follow(rules: type[Position], words: Any, players: int, moves: Ints, compiled: bool) -> tuple[int, bytes]:
    summary = array("d", bytes(WORD_BYTES * (2 + 2 * players)))
    return kernel(loops.replay, rules, compiled)(words, moves, summary), summary.tobytes()


def _dealt(game: Game, seeds: Sequence[int], setups: Sequence[Data | None], kept: bool) -> tuple[Any, Ints, list[Any]]:
    """The first positions end to end; where each starts; and the deals, unless they were spared."""
    if game.deals_in_python:
        deals = list(map(game.deal, seeds, setups, strict=False))
        rows = buffer(b"".join([deal.words for deal in deals]), game.is_compiled)
        return rows, list(accumulate([len(deal.words) // WORD_BYTES for deal in deals], initial=0)), deals
    size = len(game.blank) // WORD_BYTES
    rows, starts = buffer(game.blank * len(seeds), game.is_compiled), range(0, size * len(seeds), size)
    kernel(loops.deal_all, game.position_type, game.is_compiled)(game.blank, rows, streams(game.name, seeds))
    words = words_in(rows)
    for seed, setup, at in zip(seeds, setups, starts, strict=True) if setups.count(None) < len(setups) else ():
        if setup is not None and game.position_type.schema.has_piles:  # who knows each card depends on the deal
            words[at : at + size] = words_in(game.deal(seed, setup).words)
        elif setup is not None:
            game.pin(game.position_type(words[at : at + size]), setup)
    wanted = zip(seeds, setups, starts, strict=True) if kept else ()
    deals = [
        game.deal_type(game, seed, own is not None, bytes(words[at : at + size]), True) for seed, own, at in wanted
    ]
    return rows, starts, deals
