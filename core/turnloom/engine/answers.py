"""Bulk play for a Python bot that says it is `positional`: its move depends only on the fields that it sees.

It is asked once for each view, with an empty history. The compiled loop finds the answers in a hash table.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from attrs import evolve

from turnloom.engine import loops
from turnloom.engine.positions import Position, as_seen_by
from turnloom.engine.running import buffer, kernel
from turnloom.protocols import Agent
from turnloom.replies import Noted, action_of, settled

_MOST_VIEWS = 2**19


class Answers:
    """Those of some seats' bots, in one game. When the table fills, it begins again."""

    def __init__(self, bots: Mapping[int, Agent]) -> None:
        self.table, self._bots, self._count = buffer(4 * _MOST_VIEWS, True), bots, 0

    def learn(self, first: Any, positions: Sequence[Position]) -> list[bool]:
        """Ask about positions where play stopped, and say of each whether it can go on. `first` is any first state."""
        if self._count + len(positions) > _MOST_VIEWS:
            self.table[:] = self._count = 0
        views = [as_seen_by(each, each.mover) if each.mover in self._bots else None for each in positions]
        learnt = {view: view is not None and self._learn(first, view) for view in set(views)}
        return [learnt[view] for view in views]

    def _learn(self, first: Any, words: bytes) -> bool:
        game, state = first.game, evolve(first, words=words)
        seat = state.position.mover
        with suppress(Exception):  # the game is then played move by move, which finds the fault again
            reply = settled(self._bots[seat].act(state.observe(seat)))
            move = None if type(reply) is Noted else game.number_of(action_of(game, reply))  # the table holds no notes
            self._count += 1
            return move is not None and bool(
                kernel(loops.note_answer, game.position_type, True)(words, self.table, move)
            )
        return False
