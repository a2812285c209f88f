"""The contracts that each position keeps."""

import html
import io
import pickle
import re
from contextlib import suppress
from random import Random
from typing import Any

import turnloom
from turnloom import engine, jsons
from turnloom.errors import IllegalAction, NotationError
from turnloom.front.drawing import render_of, terminal_of
from turnloom.kit.contracts.breaches import contract, image, require
from turnloom.protocols import Action, Observation, State

_BY_THE_SEED = "draw on the seed alone, as `self.random` does"
_DRAWN = 3
_MOST_LISTED = 1000


def check_position(state: State, tried: list[Action], rng: Random, played: list[Action]) -> None:
    game, seed = state.game, state.deal.seed
    with contract("immutability", seed, played):
        views = [state.observe(seat) for seat in range(game.players)]
        legal = [bool(state.turn and action in views[state.turn.player].actions) for action in tried]
        before = image(state)
        require(pickle.loads(pickle.dumps(state)) in {state}, "a state is not equal to its pickled copy")
    with contract("actions", seed, played):
        for seat, view in enumerate(views):
            _check_view(state, seat, view)
    for action, listed in zip(tried, legal, strict=True):
        with contract("notation", seed, played):
            require(game.parse(str(action)) == action, f"`{action}` does not parse back to the same action")
        with contract("actions", seed, played):
            try:
                after = state.apply(action)
            except IllegalAction as error:
                require(not listed, f"`{action}` is among the actions, but is refused: {error.reason}")
                require(bool(state.turn) or error.reason == "game-over", "after the end, not `game-over`")
                continue
            require(listed, f"`{action}` is not among the actions, but is accepted")
        with contract("immutability", seed, played):
            require(image(state) == before, f"`{action}` changed the state that it was applied to")
            _check_constants(state, after)
        with contract("determinism", seed, played):
            require(
                state.apply(action) == after,
                f"`{action}` gave two different states: {_BY_THE_SEED}",
            )
    with contract("records", seed, played):
        require([step.move for step in state.history] == played, "the history is not the moves played")
        require(turnloom.resume(turnloom.record(state).to_json()) == state, "the record resumes as another state")
        pinned = game.start(seed, jsons.loads(jsons.dumps(state.deal.setup))).deal
        require(pinned.pinned and pinned.digest == state.deal.digest, "the deal's setup does not pin that deal")
    for seat, view in enumerate(views):
        with contract("no leaks", seed, played):
            _check_reach(view, state)
        with contract("sample", seed, played):
            draw = rng.random()
            sample = view.sample(Random(draw))
            require(sample.observe(seat) == view, f"seat {seat} can tell a sample from the true state")
            require(view.sample(Random(draw)) == sample, "a sample draws on something other than its rng")
            if getattr(sample.deal, "recordable", True):
                game.start(seed, sample.deal.setup)  # it raises for a deal that could not be
        with contract("no leaks", seed, played):
            require(
                image(sample.observe(seat)) == image(view),
                f"seat {seat}'s view holds more than it compares",
            )
            jsons.dumps(turnloom.to_data(view))
    if len(played) < _DRAWN or not state.turn:
        with contract("front ends", seed, played):
            _check_front(state, views[state.turn.player if state.turn else 0])


def _check_constants(before: State, after: State) -> None:
    if isinstance(before, engine.State) and isinstance(after, engine.State):
        for name, field in before.position.schema.own.items():
            is_kept = not field.is_constant or before.position.get(name) == after.position.get(name)
            require(is_kept, f"a move changed `{name}`, which is constant: declare it `public`")


def _check_front(state: State, view: Observation) -> None:
    render, terminal, controls = render_of(state.game), terminal_of(state.game), turnloom.controls(state.game, view)
    controls.show(view)
    pages = [render.html(view, *given) for given in ((controls, None), (None, None), (None, state))]
    require(all(isinstance(each, str) for each in (*pages, render.STYLE, render.HELP, terminal.USAGE)), "not text")
    terminal.text(view, None), terminal.text(view, state)
    for part in dict.fromkeys(re.findall(r'data-tap="([^"]*)"', pages[0])):
        action, _ = controls.tap(html.unescape(part))
        require(action is None or action in view.actions, f"the tap `{part}` gave the illegal move `{action}`")
    for typed in ("", "no such move", "99 99 99"):
        with suppress(NotationError):
            terminal.read(view, typed)


def _check_reach(view: Observation, state: State) -> None:
    class Inspector(pickle.Pickler):
        def persistent_id(self, part: Any) -> None:
            require(not isinstance(part, type(state) | type(state.deal)), "the state or deal is in an observation")
            require(not (type(part) is int and part == state.deal.seed), "the seed is in an observation")

    Inspector(io.BytesIO()).dump(view)


def _check_view(state: State, seat: int, view: Observation) -> None:
    require(
        (view.player, view.turn, view.outcome) == (seat, state.turn, state.outcome),
        f"seat {seat}'s view has another player, turn or outcome",
    )
    moving = state.turn and state.turn.player == seat
    require(moving or not len(view.actions), f"seat {seat} has actions, though it is not to move")
    listed = [view.actions[index] for index in range(min(len(view.actions), _MOST_LISTED))]
    require(len(set(listed)) == len(listed), "an action is listed twice")
    if moving and isinstance(state, engine.State) and state.position.lists_moves:
        seen = {move for move in map(state.game.number_of, view.actions) if move is not None}
        numbers = range(state.position.move_limit) if state.position.move_limit <= _MOST_LISTED else seen
        for move in numbers:
            require(
                bool(state.position.is_legal(move)) == (move in seen),
                f"is_legal and the mover's list of moves disagree on `{state.game.action(move)}`: "
                "both must read only what that seat sees",
            )
