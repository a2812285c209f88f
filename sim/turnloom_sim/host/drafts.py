"""A seat's page on any worker. The page holds the taps of a half-built move, and each request plays them again."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate, groupby
from typing import Any

from attrs import evolve, frozen

from turnloom import Cue, State, UsageError, from_data, jsons, to_data
from turnloom.data import checksum
from turnloom.front.drawing import render_of
from turnloom.front.scenes import Scene
from turnloom.front.words import last_steps
from turnloom.replays import states_before
from turnloom_sim.frontends.web.session import Request, Session
from turnloom_sim.host.venues import SeatVenue

_MOST_MOVES_BACK = 32
"""An older tap is taken to have been made so many moves ago."""
_MOST_TAPS = 1000
"""A draft of so many still fits in a request."""


@frozen
class Tap:
    part: str
    number: int
    """How many moves had been made."""


@frozen
class Draft:
    """What a page shows beyond the stored game. It is a reply's `stamp`, so it holds no secret of another seat."""

    version: int
    moves_made: int
    marks: str = ""
    """A checksum of the seat's notes."""
    pressed: str = ""
    """The last button."""
    taps: tuple[Tap, ...] = ()


def draft_of(request: Request | None) -> Draft | None:
    """Return the draft that a page has sent back. A page that has just opened has none, nor has an older release's."""
    with suppress(UsageError, jsons.JSONDecodeError):
        return from_data(jsons.loads(request.seen), Draft) if request and request.seen else None
    return None


class SeatSession(Session):
    """A session that lasts for one request, and begins where the page's draft says."""

    venue: SeatVenue
    earliest: State | None
    """The state in which the draft begins. Give it to the link's next session, which then need not replay the game."""

    def __init__(self, venue: SeatVenue, draft: Draft | None, earliest: State | None) -> None:
        super().__init__(venue)
        self._draft, self.earliest = draft or self._blank(), earliest
        venue.pressed, self._taps = self._draft.pressed, list(self._draft.taps[-_MOST_TAPS:])

    def answer(self, request: Request | None) -> dict[str, Any]:
        if self.venue.seat is not None:
            self._rebuild_controls()
        reply, hosted = super().answer(request), self.venue.hosted
        if self._taps and hosted.moves_made != self._draft.moves_made and self._is_as_new():
            self._taps = []
        draft = evolve(self._blank(), pressed=self.venue.pressed, taps=tuple(self._taps))
        return reply | {"stamp": jsons.dumps(to_data(draft)).decode(), "waits": bool(hosted.turn)}

    def _blank(self) -> Draft:
        hosted = self.venue.hosted
        return Draft(hosted.version, hosted.moves_made, checksum(hosted.marks.get(str(self.venue.seat))))

    def _is_current(self, request: Request) -> bool:
        now, shown = self._blank(), self._draft
        unseen = last_steps(self.venue.hosted.state, count) if (count := now.moves_made - shown.moves_made) > 0 else ()
        if now.marks != shown.marks or any(step.player == self.venue.seat for step in unseen):
            return False
        return now.version == shown.version or not request.again

    def _tap(self, scene: Scene, part: str) -> Sequence[Cue]:
        if not (scene.dialog and scene.dialog.covers):
            self._taps.append(Tap(part[:200], self.venue.hosted.moves_made))
        return super()._tap(scene, part)

    def _rebuild_controls(self) -> None:
        """Take new controls through the draft's taps, each on the board on which it was made."""
        shown, hosted = self._draft.moves_made, self.venue.hosted
        states = self._states_from(min([shown, *[tap.number for tap in self._taps]]))
        first = hosted.moves_made + 1 - len(states)

        def place(number: int) -> int:
            return min(max(0, number - first), len(states) - 1)

        for index, taps in groupby(sorted(self._taps, key=lambda tap: tap.number), lambda tap: place(tap.number)):
            controls, _ = self._follow(self.venue.board(states[index], is_advised=index == place(shown)))
            for tap in taps:
                with suppress(UsageError):  # the player was told so at the time
                    controls.tap(tap.part)
        self._follow(self.venue.board(states[place(shown)]))

    def _states_from(self, number: int) -> list[State]:
        """Return each state from the one after so many moves, as far as they are within reach."""
        hosted = self.venue.hosted
        number = max(0, number, hosted.moves_made - _MOST_MOVES_BACK)
        if number >= hosted.moves_made:
            self.earliest = hosted.state
            return [hosted.state]
        state = self.earliest or next(states_before(hosted.state))
        if not state.turn or state.turn.number >= hosted.moves_made:
            return [hosted.state]
        moves = [step.move for step in last_steps(hosted.state, hosted.moves_made - state.turn.number)]
        passed = max(0, number - state.turn.number)
        for move in moves[:passed]:
            state = state.apply(move)
        self.earliest = state
        return list(accumulate(moves[passed:], lambda before, move: before.apply(move), initial=state))

    def _is_as_new(self) -> bool:
        """Say whether the taps have left nothing on the board, so that they can be forgotten."""
        board = self.venue.board(self.venue.hosted.state)
        (used, _), new = self._follow(board), Session(self.venue)._follow(board)[0]
        draw = render_of(board.game).html
        return draw(board.view, used, None) == draw(board.view, new, None)
