"""The board as SVG, for reports and front ends alike, and as HTML with its tray.

Each tile is a `<g class="eram-tile" data-tile="N">`, with the further classes `blocked` and `down`, so a page
can animate tiles and take taps without drawing anything itself.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from eram_tiles.art import NAMES, THEME
from eram_tiles.boards.board import FACE_NAMES, FACE_NUMBERS
from eram_tiles.boards.shape import Shape
from eram_tiles.observation import Observation, Tile
from eram_tiles.rules import COVER, DOWN, GONE, HIDDEN, SLOTS, is_free
from eram_tiles.state import State
from eram_tiles.ui.controls import Controls
from turnloom.front.drawing import asset, fragment

STYLE = asset(__package__, "board.css")
HELP = """Clear the board. Bright tiles are free; dim ones are covered, or held between two neighbours.
Tap two free tiles of one face to break them. A tap turns a face-down tile up.
Tap the chosen tile again, or tap the tray, and it waits there for its twin. Four waiting tiles lose the game.
Keys: the arrows and Enter; T for the tray; U, H and S for the tools."""

_HALF_WIDTH, _HALF_HEIGHT = 24, 29
_DEPTH = 6
_MOST_LEAN = 12
"""Of the highest layer. Any more, and it would hide the faces of free tiles beside it."""
_FITS_A_PHONE = 330
_ZOOM = 2  # at most

_FRAME = '<rect class="eram-mark{}" x="-22" y="-27" width="44" height="54" rx="6"/>'
_STYLE = (
    ".eram-tile{fill:#fffdf4;color:transparent}"
    ".eram-tile.blocked{fill:#d8d2bf}.eram-tile.blocked .face{opacity:.62}"
    ".eram-tile.down{fill:#2f8f83;color:#bfe8df}.eram-tile.down.blocked{fill:#2b6b64;color:#7fb0a7}"
    ".eram-tile.down .face{display:none}"
)
_BODY = (
    '<g id="eram-body">'
    '<rect x="-18" y="-22" width="52" height="62" rx="9" fill="#000" opacity=".2" pointer-events="none"/>'
    '<path d="M-17-29H17Q21-29 23-27L28-22Q30-20 30-16V28Q30 35 23 35H-11Q-15 35-17 33L-22 28Z"'
    ' fill="#b4935a" stroke="#4d3d22"/>'
    '<rect x="-23.5" y="-28.5" width="47" height="57" rx="6.5" stroke="#6d5a38"/>'
    '<path d="M-15-20H15V20H-15ZM0-12L9 0 0 12-9 0Z" fill="none" stroke="currentColor"'
    ' stroke-width="1.6"/></g>'
)


def html(view: Observation, controls: Controls | None = None, secrets: State | None = None) -> str:
    """The board with its tray and tools."""
    position, drawing = view.position, _drawing_of(view.shape)
    marks, known = position.tableau, position.known
    # The referee is shown the faces of face-down tiles too.
    beneath = secrets.faces if secrets else bytes(len(known))
    shown = [
        (tile, mark, beneath[tile] if mark & DOWN else 0 if mark & HIDDEN else known[tile])
        for tile in drawing.order
        if not (mark := marks[tile]) & GONE
    ]
    # A tile that has just left is still in flight, so with controls every face is at hand.
    faces = range(len(FACE_NAMES)) if controls else {*map(FACE_NUMBERS.get, view.tray), *[each[2] for each in shown]}
    tiles = [drawing.tile(*each, controls) for each in shown] if controls else map(drawing.__getitem__, shown)
    board = "\n".join([drawing.opening(bool(controls)), _defined(frozenset(faces)), *tiles, "</svg>"])
    classes = "eram" + " last-slot" * view.last_slot + " referee" * bool(secrets)
    zooms = bool(controls) and max(drawing.frame[2:]) > _FITS_A_PHONE
    top, tools = _TOP(view.left, view.tray, bool(controls), zooms), _TOOLS(view.tools, bool(controls))
    return f'<div class="{classes}">\n{top}\n<div class="eram-tiles">{board}</div>\n{tools}\n</div>'


def draw(observation: Observation, theme: Mapping[str, str] = THEME) -> str:
    """What the player sees, as one whole SVG image. A theme maps each face to SVG about 34 units across."""
    tiles = observation.tiles
    shown = {face: picture for face, picture in theme.items() if any(tile.face == face for tile in tiles)}
    return draw_tiles(observation.shape, tiles, definitions(shown))


def definitions(theme: Mapping[str, str] = THEME) -> str:
    """The tile and the faces. A page with many boards holds these once."""
    faces = "\n".join(f'<g id="{face}">{picture}</g>' for face, picture in theme.items())
    return f"<defs><style>{_STYLE}</style>{_BODY}\n{faces}\n</defs>"


def draw_tiles(shape: Shape, tiles: Iterable[Tile], defs: str = "") -> str:
    drawing, by_number = _drawing_of(shape), {tile.number: tile for tile in tiles}
    looks = [
        (number, DOWN * tile.down | COVER * (not tile.free), FACE_NUMBERS[tile.face])
        for number in drawing.order
        if (tile := by_number.get(number))
    ]
    return "".join([drawing.opening(False), defs, *[drawing.tile(*each, None) for each in looks], "</svg>"])


@lru_cache(maxsize=256)
def _defined(faces: frozenset[int | None]) -> str:
    return definitions({name: THEME[name] for face, name in enumerate(FACE_NAMES) if name and face in faces})


class _Drawing(dict[tuple[int, int, int], str]):
    """A shape's tiles by number, mark and face. From one move to the next, few of them change."""

    def __init__(self, shape: Shape) -> None:
        heights = sorted({z for _, _, z in shape.places})
        depth = min(_DEPTH, _MOST_LEAN / max(1, len(heights) - 1))
        layers = {z: round(rank * depth) for rank, z in enumerate(heights)}
        self.centres = [(x * _HALF_WIDTH - layers[z], y * _HALF_HEIGHT - layers[z]) for x, y, z in shape.places]
        # A tile's sides show to the south-east, so its neighbours there are drawn after it.
        self.order = sorted(range(len(shape)), key=lambda tile: (shape.places[tile][2], sum(shape.places[tile][:2])))
        # The frame is the whole shape's, so it stays still as tiles leave.
        xs, ys = zip(*self.centres, strict=True)
        self.frame = min(xs) - 34, min(ys) - 39, max(xs) - min(xs) + 76, max(ys) - min(ys) + 86

    def __missing__(self, key: tuple[int, int, int]) -> str:
        drawn = self[key] = self.tile(*key, None)
        return drawn

    def opening(self, is_played: bool) -> str:
        _, _, width, height = self.frame
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{" ".join(map(str, self.frame))}" '
            f'style="max-width:{width * _ZOOM}px;--width:{width}px;--height:{height}px" '
            f'role="{"group" if is_played else "img"}" aria-label="ERAM board" '
            'stroke-linecap="round" stroke-linejoin="round">'
        )

    def tile(self, number: int, mark: int, face: int, controls: Controls | None) -> str:
        free, down, name, (x, y) = is_free(mark), bool(mark & DOWN), FACE_NAMES[face], self.centres[number]
        selected = bool(controls and number == controls.selected)
        classes = "eram-tile" + " blocked" * (not free) + " down" * down + " selected" * selected
        picture, tap = f'<use class="face" href="#{name}"/>' if name else "", ""
        if controls:  # the frames mark a tile without colour
            said = NAMES[name] if name else "face down" if down else "hidden"
            tap = f' data-tap="tile {number}" role="button" aria-label="{said}, tile {number}"'
            tap += f' tabindex="0" aria-pressed="{str(selected).lower()}"' * free
            picture += _FRAME.format("") * selected + _FRAME.format(" advised") * (number in controls.advised)
        return (
            f'<g class="{classes}" data-tile="{number}" transform="translate({x} {y})"{tap}>'
            f'<use href="#eram-body"/>{picture}</g>'
        )


_drawing_of = lru_cache(maxsize=8)(_Drawing)
_TOP, _TOOLS = (fragment(__package__, "board.html", name, names=NAMES, slots=SLOTS) for name in ("top", "tools"))
