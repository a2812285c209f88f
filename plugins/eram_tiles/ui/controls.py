"""The selection: taps on `tile N`, `tray`, `undo`, `hint` and `shuffle` become moves."""

from collections.abc import Sequence

from eram_tiles import rules
from eram_tiles.notation import Move
from eram_tiles.observation import Observation
from eram_tiles.ui.words import Words
from turnloom.front.controls import Cue, Reaction, no_such_part, read_tap, refused

_NO_ROOM = "A pair needs two empty slots. Take the twin of a held tile first."


def is_fatal(view: Observation, tile: int) -> bool:
    """Whether taking this tile would fill the tray."""
    return view.last_slot and view.tile(tile).face not in view.tray


class Controls:
    def __init__(self, observation: Observation) -> None:
        self._view = observation
        self.selected: int | None = None
        self.advised: tuple[int, ...] = ()

    def tap(self, part: str) -> Reaction:
        match read_tap(part):
            case ("tile", int(tile)) if tile < len(self._view.known):
                return self._tap_tile(part, tile)
            case ("tray",) if self.selected is None:
                return refused(part, "Choose a tile first, then tap the tray to hold it.")
            case ("tray",) if self.selected is not None:
                return self._try(part, Move("take", (self.selected,)))
            case (("undo" | "hint" | "shuffle") as tool,):
                return self._try(part, Move(tool))
        raise no_such_part(part)

    def show(self, observation: Observation) -> Sequence[Cue]:
        before, self._view = self._view, observation
        if observation == before:
            return ()
        went_on = observation.past[: len(before.past)] == before.past and observation.shape == before.shape
        moves = [entry.action for entry in observation.past[len(before.past) :]] if went_on else []
        self.advised = ()
        if not moves or any(move.verb not in ("flip", "hint") for move in moves):
            self.selected = None
        return _cues(before, observation, moves[0]) if len(moves) == 1 else ()

    def suggest(self, action: Move) -> None:
        self.advised, self.selected = action.tiles, None

    def _tap_tile(self, part: str, number: int) -> Reaction:
        tile, selected = self._view.tile(number), self.selected
        if self._view.outcome or self._view.tableau[number] & rules.GONE:
            return Reaction()
        if not tile.free:
            return Reaction(cues=[Cue("shake", part)])
        if not tile.down and number == selected:
            if is_fatal(self._view, number):
                return Reaction(cues=[Cue("last-slot", "tray", "That tile would fill the tray and lose the game.")])
            return self._try(part, Move("take", (number,)))
        if not tile.down and selected is not None and self._view.tile(selected).face == tile.face:
            return self._try(part, Move("match", (selected, number)))
        self.selected = number
        return Reaction(Move("flip", (number,)) if tile.down else None)

    def _try(self, part: str, move: Move) -> Reaction:
        view = self._view
        reason = view.game.refusal(view.position, move) if move.code else view.tool_refusal(move) or ""
        if view.outcome or reason:
            told = _NO_ROOM if reason == "no-room" else Words(view.game).refusal(reason)
            return refused(part, "The game is over." if view.outcome else told)
        if move.verb == "hint" and view.past and view.past[-1].action == move:
            return refused(part, "The last hint still stands, so no other was spent.")
        return Reaction(move)


def _cues(before: Observation, after: Observation, move: Move) -> list[Cue]:
    parts, held = [f"tile {tile}" for tile in move.tiles], len(before.tray)
    if move.verb == "flip":
        return [Cue("flip", parts[0])]
    if move.verb == "match":
        return [Cue("break", part, to=f"slot {slot}") for slot, part in enumerate(parts, held)]
    if move.verb != "take":
        return []
    if len(after.tray) < held:
        twin = before.tray.index(before.tile(move.tiles[0]).face)
        return [Cue("break", parts[0], to=f"slot {held}"), Cue("break", f"held {twin}", to=f"slot {twin}")]
    return [Cue("enter", parts[0], to=f"held {held}"), *([Cue("last-slot", "tray")] if after.last_slot else [])]
