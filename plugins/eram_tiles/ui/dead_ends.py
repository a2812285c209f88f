"""Positions with three tiles held, in which every take would fill the tray."""

from eram_tiles.notation import SHUFFLE, UNDO, Move
from eram_tiles.observation import Observation


def is_stuck(view: Observation) -> bool:
    """A face-down tile is still a hope, until it has been turned up."""
    if not (view.turn and view.last_slot):
        return False
    return not any(tile.down or tile.face in view.tray for tile in map(view.tile, view.free))


def ways_out(view: Observation) -> list[Move]:
    return [tool for tool in (UNDO, SHUFFLE) if not view.tool_refusal(tool)]


def losing_move(view: Observation) -> Move | None:
    """The `forced` feature. The rules end a game only at a full tray, so a log still shows this move."""
    return Move("take", (view.free[0],)) if is_stuck(view) and not ways_out(view) else None
