"""Whether samples are dealt afresh. No one position can show that they are not, so the evidence is added up."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from random import Random

from turnloom import engine
from turnloom.data import checksum, to_data
from turnloom.kit.contracts.breaches import require
from turnloom.protocols import State

_MOVES_AHEAD = 12
_DRAWS = 10
_ENOUGH = 8
"""Suspicious positions, with none in the sample's favour."""


def check_samples_vary(states: Sequence[State], rng: Random) -> None:
    evidence = _Evidence()
    for number, state in enumerate(states):
        evidence.add(state, number % state.game.players, rng)
    evidence.judge()


class _Evidence:
    def __init__(self) -> None:
        self._against, self._cleared = Counter[str](), set[str]()

    def add(self, state: State, seat: int, rng: Random) -> None:
        view = state.observe(seat)
        sample = view.sample(rng)
        fault = f"seat {seat}'s samples are all alike, and unlike the truth: draw what it cannot see from `rng`"
        if fault not in self._cleared and _differ(sample, state):
            self._note(fault, cleared=any(_differ(view.sample(rng), sample) for _ in range(_DRAWS)))
        if isinstance(state, engine.State) and isinstance(view, engine.Observation):
            for name in state.position.schema.own:
                fault, unseen = f"`redeal` never fills in `{name}` for seat {seat}", view.position.get(name)
                if fault not in self._cleared and state.position.get(name) != unseen:
                    self._note(fault, cleared=any(view.sample(rng).position.get(name) != unseen for _ in range(_DRAWS)))

    def judge(self) -> None:
        for fault, count in self._against.items():
            require(count < _ENOUGH or fault in self._cleared, fault)

    def _note(self, fault: str, cleared: bool) -> None:
        self._against[fault] += 1
        if cleared:
            self._cleared.add(fault)


def _differ(state: State, other: State) -> bool:
    return any(own != others for own, others in zip_longest(_future(state), _future(other)))


def _future(state: State) -> Iterator[str]:
    """Give a checksum of what each seat sees, now and along one line of play."""
    rng = Random(0)
    for _ in range(_MOVES_AHEAD):
        views = [state.observe(seat) for seat in range(state.game.players)]
        yield from (checksum(to_data(view)) for view in views)
        if not state.turn:
            break
        state = state.apply(rng.choice(views[state.turn.player].actions))
