"""The board in a terminal. A free tile shows its number; a blocked one does not."""

from collections import Counter
from itertools import product

from rich.console import Group
from rich.text import Text

from eram_tiles import rules
from eram_tiles.art import INKS, NAMES
from eram_tiles.notation import Move, parse
from eram_tiles.observation import Observation, Tile
from eram_tiles.state import State
from eram_tiles.ui.controls import is_fatal
from turnloom import NotationError

USAGE = """Clear the board. Only the numbered tiles are free.
  3 7      match two free tiles of one face
  5        turn a face-down tile up, or else take the tile to the tray, where it waits for its twin
  undo, hint, shuffle    spend a tool
Four tiles in the tray lose the game."""

_HALF = 3  # columns to half a tile; its height is one line
_BLOCKED = ("#8d8878", "#9d9886", "#ada894", "#bdb7a2")


def text(view: Observation, secrets: State | None = None) -> Group:
    tools = view.tools
    tray = Text.assemble("Tray ", *[part for face in view.tray for part in ("[", _face(face), "]")])
    tray.append("[     ]" * (rules.SLOTS - len(view.tray)))
    tray.append("  LAST SLOT" if view.last_slot else "", "bold red")
    in_sight = Counter(NAMES[tile.face] for tile in view.tiles if tile.face and not tile.free)
    blocked = ", ".join(f"{count} {name}" for name, count in in_sight.most_common())
    counts = f"{view.left} tiles left. Tools: {tools.undos} undo, {tools.hints} hint, {tools.shuffles} shuffle."
    return Group(
        *_board(view.tiles),
        Text(),
        tray,
        _free(view),
        Text(f"Blocked: {blocked}" if blocked else "", "dim"),
        Text(counts),
    )


def read(view: Observation, typed: str) -> Move:
    words = typed.replace(",", " ").split()
    if not (0 < len(words) <= 2 and all(word.isdecimal() for word in words)):
        return parse(typed)
    if len(words) == 2:
        return parse(f"match {typed}")
    take = parse(f"take {words[0]}")
    (number,) = take.tiles
    if number in view.free and view.tile(number).down:
        return Move("flip", (number,))
    if number in view.free and is_fatal(view, number):
        raise NotationError(f"that would fill the tray and lose the game; if you mean it, type {take}")
    return take


def _board(tiles: list[Tile]) -> list[Text]:
    """Higher tiles are drawn over lower ones. A name is whole, or left out."""
    owners = {
        (tile.y + y, tile.x * _HALF + x): tile
        for tile in sorted(tiles, key=lambda tile: tile.z)
        for y, x in product(range(2), range(2 * _HALF))
    }
    lines: dict[int, Text] = {}
    left = min((x for _, x in owners), default=0)
    for (y, x), tile in sorted(owners.items()):
        first = tile.x * _HALF
        whole = all(owners[y, first + inner] is tile for inner in range(1, 2 * _HALF - 1))
        if y == tile.y:
            drawn = f"┌{tile.number if tile.free else '':─^4}┐"
        else:
            drawn = f"└{'' if not whole else NAMES[tile.face][:4] if tile.face else ('??' if tile.down else ''):─^4}┘"
        ink = f"bold {INKS[tile.face]}" if tile.face and tile.free else "#1c1c1c"
        paper = "#7cc7bb" if tile.down and tile.free else "#fffdf4" if tile.free else _BLOCKED[min(tile.z, 3)]
        line = lines.setdefault(y, Text(no_wrap=True, overflow="crop"))
        line.pad_right(x - left - len(line))
        line.append(drawn[x - first], f"{ink} on {paper}")
    return [lines.get(y, Text()) for y in range(min(lines, default=0), max(lines, default=-1) + 1)]


def _free(view: Observation) -> Text:
    by_face: dict[str | None, list[str]] = {}
    for tile in map(view.tile, view.free):
        by_face.setdefault(tile.face, []).append(str(tile.number))
    groups = [
        Text.assemble(_face(face), " ", " ".join(by_face[face]))
        for face in sorted(by_face, key=lambda f: -len(by_face[f]))
    ]
    return Text("Free: " if groups else "") + Text(",  ").join(groups)


def _face(face: str | None) -> Text:
    return Text(f"{NAMES[face]:^5}", f"bold {INKS[face]} on #fffdf4") if face else Text("face down", "italic")
