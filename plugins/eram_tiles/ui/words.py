"""ERAM in plain words."""

from typing import Any, ClassVar

from eram_tiles.art import NAMES
from eram_tiles.boards.board import FACE_NAMES
from eram_tiles.observation import Observation, Tile
from eram_tiles.ui.dead_ends import is_stuck, ways_out
from turnloom.front import words
from turnloom.front.words import count

_TOOLS = {
    "undo": "`undo` takes back the last match, take or shuffle.",
    "hint": "`hint` spends a hint. Its advice is shown only to a person.",
    "shuffle": "`shuffle` deals the faces on the board again, so that it can be cleared.",
}


class Words(words.Words):
    refusals: ClassVar = {
        "pairs-only": "In this game tiles leave only in pairs.",
        "same-tile": "A match needs two different tiles.",
        "no-such-tile": "That tile is not on the board.",
        "blocked": "That tile is not free: it is covered, or held between two neighbours.",
        "face-up": "That tile is face up already.",
        "face-down": "Turn the tile face up first.",
        "different-faces": "Those two faces differ.",
        "no-room": "A pair needs two empty slots in the tray.",
        "no-tool-left": "You have none of that tool left.",
        "nothing-to-undo": "There is nothing to undo.",
        "no-solution": "No shuffle can save this shape.",
    }
    endings: ClassVar = {
        "cleared": "The board is cleared.",
        "tray-full": "The tray is full: no twin came for the tiles in it.",
        "no-moves": "No two free tiles match.",
    }

    def rules(self) -> str:
        options = self.game.options
        sides = "left and right" + ", or both above and below" * (options.blocking == "strict")
        lines = [
            "ERAM Tiles is a solitaire. Clear all the tiles of a stacked board, in pairs of one face.",
            "Most faces are on four tiles, so pairing the wrong two can make the board impossible.",
            "A tile at (x, y, layer) covers 2 by 2 units. It is free unless a higher tile overlaps it, "
            f"or it has neighbours on its layer both {sides}. Only free tiles can be moved.",
            "Write one move, naming tiles by their numbers:",
            "`flip 4` turns a free face-down tile up. It costs nothing.",
            "`match 3 7` removes two free tiles of one face.",
        ]
        lines += [
            "You lose when no two free tiles match."
            if options.pairs_only
            else "`take 5` moves one free tile to the tray of four slots. If its twin is there, both vanish; "
            "otherwise it waits there. A match needs two empty slots, and you lose when all four are full."
        ]
        return "\n".join(lines + [told for tool, told in _TOOLS.items() if getattr(options, f"{tool}s")])

    def position(self, view: Observation) -> str:
        tools, tiles = view.tools, view.tiles
        held = ", ".join(NAMES[face] for face in view.tray if face) or "empty"
        lines = [f"{count(view.left, 'tile')} on the board."]
        lines += [f"Tray ({len(view.tray)} of 4 slots): {held}."] * (not view.options.pairs_only)
        lines += [f"Tools: {tools.undos} undo, {tools.hints} hint, {tools.shuffles} shuffle."] * view.options.has_tools
        for title, free in (("Free tiles", True), ("Blocked tiles", False)):
            listed = [_placed(tile) for tile in tiles if tile.free == free]
            lines += [f"{title}, as number: face (x, y, layer)", *listed] if listed else []
        return "\n".join(lines)

    def move(self, view: Observation, action: Any) -> str:
        if action.verb == "flip":
            return "turn the outlined tile up"
        if action.verb == "match":
            return f"match the {_face(view, action)} pair"
        return (
            f"take the {_face(view, action)}"
            if action.tiles
            else f"use {'an' if action.verb == 'undo' else 'a'} {action.verb}"
        )

    def warning(self, view: Observation) -> str:
        tools = [self.move(view, tool) for tool in ways_out(view)] if is_stuck(view) else []
        return f"Every free tile would fill the tray: {', or '.join(tools)}." * bool(tools)

    def last_move(self, view: Observation) -> str:
        move = view.past[-1].action
        if not move.tiles:
            return {"undo": "undid a move.", "hint": "asked for a hint.", "shuffle": "shuffled the board."}[move.verb]
        face = _face(view, move)
        if move.verb == "take":
            is_held = FACE_NAMES[view.position.known[move.tiles[0]]] in view.tray
            return f"took the {face}, which {'waits in the tray' if is_held else 'broke with its twin'}."
        return f"turned up the {face}." if move.verb == "flip" else f"matched the {face} pair."


def _face(view: Observation, move: Any) -> str:
    return NAMES.get(FACE_NAMES[view.position.known[move.tiles[0]]] or "", "hidden tile")


def _placed(tile: Tile) -> str:
    face = NAMES[tile.face] if tile.face else "face down" if tile.down else "hidden"
    return f"{tile.number}: {face} ({tile.x}, {tile.y}, {tile.z})"
