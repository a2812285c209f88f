"""Writing views as JSON. The settled steps of a long history are written once, and not again for each reply."""

from typing import NamedTuple

import orjson

from turnloom import Advice, HostedGame, jsons
from turnloom_sim.host.messages import view_of
from turnloom_sim.host.recent import Recent

_MOST_BYTES = 2**26
_FEWEST_STEPS = 16
"""A shorter history is quicker to write again."""


class _Written(NamedTuple):
    steps: tuple[bytes, ...] = ()
    size: int = 0


class ViewWriter:
    def __init__(self) -> None:
        self._settled = Recent[_Written](_MOST_BYTES, lambda written: written.size)

    def write(self, id: str, hosted: HostedGame, seat: int | None, advice: Advice | None, since: int) -> bytes:
        """Return the JSON of one link's view of the game that has this id, with the history from step `since`."""
        if hosted.moves_made - since < _FEWEST_STEPS:
            return jsons.dumps(view_of(hosted, seat, advice, since))
        known = self._settled.get(key := f"{id} {seat}") or _Written()
        # A slow request may bring an earlier version, in which a step that is settled now was still sealed.
        start = min(len(known.steps), getattr(hosted.observe(seat), "settled_history_length", 0))
        view = view_of(hosted, seat, advice, start)
        if "history" in (observation := view["observation"]):
            steps = (*known.steps[:start], *map(jsons.dumps, observation["history"]))
            if added := steps[len(known.steps) : view["settled"]]:
                size = known.size + sum(map(bytes.__sizeof__, added))
                self._settled.put(key, _Written((*known.steps, *added), size))
            observation["history"] = orjson.Fragment(b"[%b]" % b",".join(steps[since:]))
        return jsons.dumps(view)
