"""Holding a game or a bot to the contracts. `sim check` runs these, and so can pytest."""

import html
import io
import pickle
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from random import Random
from typing import Any

import orjson

import turnloom
from turnloom.errors import IllegalAction, NotationError, TurnloomError, describe
from turnloom.front.drawing import render_of, terminal_of
from turnloom.kit.offers import faults_of_offers
from turnloom.protocols import Action, Agent, Game, Observation, State
from turnloom.records import MAX_MOVES
from turnloom.registry import registry
from turnloom.rng import derive_seed

GAME_CONTRACTS = (
    "offers",
    "determinism",
    "immutability",
    "actions",
    "notation",
    "records",
    "sample",
    "no leaks",
    "endings",
    "front ends",
)
BOT_CONTRACTS = ("legality", "repeatability")
_DRAWN = 3
_CLOSELY_CHECKED = 60  # positions of each game; later ones are only played through


class Breach(TurnloomError, AssertionError):
    """The first breach of a contract that was found."""


def check_game(game: Game, games: int = 20) -> None:
    """Play at random, and raise Breach unless every position keeps every contract."""
    if registry().games().get(game.name) is type(game) and (faults := faults_of_offers(game.name)):
        raise Breach(f"offers: {'; '.join(faults)}")
    for number in range(games):
        seed = derive_seed("check", number)
        rng, met, state = Random(seed), list[Action](), None
        with _contract("determinism", seed, met):
            state = game.start(seed)
            _require(_image(game.start(seed)) == _image(state), "one seed gave two different states")
            _require(game.start(seed) == state, "equal states do not compare equal")
        played: list[Action] = []
        while state.turn:
            with _contract("endings", seed, played):
                _require(len(played) < MAX_MOVES, f"random play did not end in {MAX_MOVES:,} moves")
                _require(state.outcome is None, "there is both a turn and an outcome")
                _require(state.turn.number == len(played), "turn.number does not count the moves")
            with _contract("actions", seed, played):
                actions = state.observe(state.turn.player).actions
                _require(len(actions) > 0, "the player to move has no action")
                # Every other game keeps to the first few, as one kind of move may outnumber all the rest.
                reach = min(len(actions), 8) if number % 2 else len(actions)
                action, *others = [actions[rng.randrange(reach)] for _ in range(4)]
            if len(played) < _CLOSELY_CHECKED:
                _check_position(state, [action, *others, *rng.sample(met, min(len(met), 6))], rng, played)
            with _contract("actions", seed, played):
                state, met = state.apply(action), [*met[-200:], action, *others]
            played.append(action)
        _check_position(state, met[-3:], rng, played)
        with _contract("endings", seed, played):
            outcome = state.outcome
            _require(outcome is not None, "there is neither a turn nor an outcome")
            assert outcome
            _require(len(outcome.payoffs) == len(outcome.scores) == game.players, "not a payoff and score per seat")
            _require(all(0 <= payoff <= 1 for payoff in outcome.payoffs), "a payoff is not from 0 to 1")
            _require(set(outcome.winners) <= set(range(game.players)), "a winner is not a seat")


def _check_position(state: State, tried: list[Action], rng: Random, played: list[Action]) -> None:
    game, seed = state.game, state.deal.seed
    with _contract("immutability", seed, played):
        views = [state.observe(seat) for seat in range(game.players)]
        legal = [bool(state.turn and action in views[state.turn.player].actions) for action in tried]
        before = _image(state)
        _require(pickle.loads(pickle.dumps(state)) in {state}, "a state is not equal to its pickled copy")
    for action, listed in zip(tried, legal, strict=True):
        with _contract("notation", seed, played):
            _require(game.parse(str(action)) == action, f"`{action}` does not parse back to the same action")
        with _contract("actions", seed, played):
            try:
                after = state.apply(action)
            except IllegalAction as error:
                _require(not listed, f"`{action}` is among the actions, but is refused: {error.reason}")
                _require(bool(state.turn) or error.reason == "game-over", "after the end, not `game-over`")
                continue
            _require(listed, f"`{action}` is not among the actions, but is accepted")
        with _contract("immutability", seed, played):
            _require(_image(state) == before, f"`{action}` changed the state that it was applied to")
        with _contract("determinism", seed, played):
            _require(state.apply(action) == after, f"`{action}` gave two different states")
    with _contract("records", seed, played):
        _require([step.move for step in state.history] == played, "the history is not the moves played")
        _require(turnloom.resume(turnloom.record(state).to_json()) == state, "the record resumes as another state")
        pinned = game.start(seed, orjson.loads(orjson.dumps(state.deal.setup))).deal
        _require(pinned.pinned and pinned.digest == state.deal.digest, "the deal's setup does not pin that deal")
    for seat, view in enumerate(views):
        with _contract("no leaks", seed, played):
            _check_reach(view, state)
        with _contract("sample", seed, played):
            draw = rng.random()
            sample = view.sample(Random(draw))
            _require(sample.observe(seat) == view, f"seat {seat} can tell a sample from the true state")
            _require(view.sample(Random(draw)) == sample, "a sample draws on something other than its rng")
        with _contract("no leaks", seed, played):
            _require(
                _image(sample.observe(seat)) == _image(view),
                f"seat {seat}'s view holds more than it compares",
            )
            orjson.dumps(turnloom.to_data(view))
    if len(played) < _DRAWN or not state.turn:
        with _contract("front ends", seed, played):
            _check_front(state, views[state.turn.player if state.turn else 0])


def _check_front(state: State, view: Observation) -> None:
    render, terminal, controls = render_of(state.game), terminal_of(state.game), turnloom.controls(state.game, view)
    controls.show(view)
    pages = [render.html(view, *given) for given in ((controls, None), (None, None), (None, state))]
    _require(all(isinstance(each, str) for each in (*pages, render.STYLE, render.HELP, terminal.USAGE)), "not text")
    terminal.text(view, None), terminal.text(view, state)
    for part in dict.fromkeys(re.findall(r'data-tap="([^"]*)"', pages[0])):
        action, _ = controls.tap(html.unescape(part))
        _require(action is None or action in view.actions, f"the tap `{part}` gave the illegal move `{action}`")
    for typed in ("", "no such move", "99 99 99"):
        with suppress(NotationError):
            terminal.read(view, typed)


def _check_reach(view: Observation, state: State) -> None:
    class Inspector(pickle.Pickler):
        def persistent_id(self, part: Any) -> None:
            _require(not isinstance(part, type(state) | type(state.deal)), "the state or deal is in an observation")
            _require(not (type(part) is int and part == state.deal.seed), "the seed is in an observation")

    Inspector(io.BytesIO()).dump(view)


def _image(value: object) -> bytes:
    """All that a value holds, whether or not `==` looks at it."""
    _ = getattr(value, "actions", None)  # in case it is cached when first used
    pickler = pickle.Pickler(file := io.BytesIO())
    pickler.fast = True  # no memo, so shared and copied parts look alike
    pickler.dump(value)
    return file.getvalue()


def _agents(game: Game, bots: Sequence[str], seeds: Sequence[int]) -> list[Agent]:
    return [turnloom.make_agent(game, bot, seeds[seat], seat) for seat, bot in enumerate(bots)]


def check_bot(
    game: Game, bot: str, games: int = 10, make: Callable[[Game, Sequence[str], Sequence[int]], list[Agent]] = _agents
) -> None:
    """Play the bot in each seat against `random`, twice over. Raises Breach."""
    for number in range(games):
        seed, seat = derive_seed("check", number), number % game.players
        matches = []
        for _ in range(2):
            with _contract("legality", seed, []):
                names = [bot if each == seat else "random" for each in range(game.players)]
                agents = make(game, names, [derive_seed(seed, each) for each in range(game.players)])
                matches.append(turnloom.play(game.start(seed), agents))
            with _contract("legality", seed, list(matches[-1].moves)):
                if forfeit := matches[-1].forfeit:
                    _require(False, forfeit.cause)
        with _contract("repeatability", seed, []):
            _require(matches[0] == matches[1], "one seed gave two games: draw only on the bot's `rng`")


class _Broken(Exception):
    pass


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise _Broken(otherwise)


@contextmanager
def _contract(name: str, seed: int, played: list[Action]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if isinstance(error, turnloom.UsageError) and name in BOT_CONTRACTS:
            raise
        moves = f", after {len(played)} moves, the last `{played[-1]}`" if played else ""
        cause = str(error) if isinstance(error, _Broken) else describe(error)
        raise Breach(f"{name}: {cause} (seed {seed}{moves})") from error
