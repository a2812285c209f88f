"""Bulk play for a Python bot that says it is `positional`: its move depends only on the fields that it sees.

It is asked once for each view, with an empty history. The compiled loop finds the answers in a hash table.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from turnloom.engine import loops
from turnloom.engine.positions import Position
from turnloom.engine.running import buffer, kernel
from turnloom.engine.visibility import as_seen_by
from turnloom.protocols import Agent
from turnloom.replies import Noted, action_of, settled

_MOST_VIEWS = 2**19


class Answers:
    """The moves that some seats' bots have chosen in one game, by view. A full table is emptied."""

    def __init__(self, bots: Mapping[int, Agent]) -> None:
        self.table, self._bots, self._count = buffer(4 * _MOST_VIEWS, True), bots, 0

    def learn(self, first: Any, positions: Sequence[Position]) -> list[bool]:
        """Ask about positions where play stopped, and say of each whether it can go on. `first` is any first state."""
        if self._count + len(positions) > _MOST_VIEWS:
            self.table[:] = self._count = 0
        views = [as_seen_by(each, seat) if (seat := each.mover) in self._bots else None for each in positions]
        game, stopped = first.game, dict(zip(views, positions, strict=True))
        note = kernel(loops.note_answer, game.position_type, True)
        fields = {each.alias: getattr(first, each.name) for each in attrs.fields(type(first))}
        learnt: dict[bytes | None, bool] = {None: False}
        for words in filter(None, stopped):
            move = self._ask(type(first)(**fields | {"words": words, "_knowledge": ()}), stopped[words].mover)
            learnt[words] = move is not None and note(words, self.table, move)
        self._count += len(learnt)
        return [learnt[view] for view in views]

    def _ask(self, state: Any, seat: int) -> int | None:
        """None for a reply with a note, which the table cannot hold, and for a fault. Ordinary play then takes over."""
        try:
            reply, game = settled(self._bots[seat].act(state.observe(seat))), state.game
            if type(reply) is Noted:
                return None
            move: int | None = game.number_of(reply)
            return game.number_of(action_of(game, reply)) if move is None else move
        except Exception:
            return None
