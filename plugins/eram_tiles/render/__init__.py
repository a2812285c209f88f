"""The board as SVG, for reports and front ends alike, and as HTML with its tray.

Each tile is a `<g class="eram-tile" data-tile="N">`, with the further classes `blocked` and `down`, so a page
can animate tiles and take taps without drawing anything itself.
"""

from collections.abc import Iterable, Mapping

from attrs import evolve

from eram_tiles.art import NAMES, THEME
from eram_tiles.boards.board import FACE_NAMES
from eram_tiles.boards.shape import Shape
from eram_tiles.observation import Observation, Tile
from eram_tiles.rules import SLOTS
from eram_tiles.state import State
from eram_tiles.ui.controls import Controls
from turnloom.front.drawing import asset, templates

STYLE = asset(__package__, "board.css")
HELP = """Clear the board. Bright tiles are free; dim ones are covered, or held between two neighbours.
Tap two free tiles of one face to break them. A tap turns a face-down tile up.
Tap the chosen tile again, or tap the tray, and it waits there for its twin. Four waiting tiles lose the game.
Keys: the arrows and Enter; T for the tray; U, H and S for the tools."""

_HALF_WIDTH, _HALF_HEIGHT = 24, 29
_DEPTH = 6
_ZOOM = 2  # at most

_STYLE = (
    ".eram-tile{fill:#fffdf4;color:transparent}"
    ".eram-tile.blocked{fill:#d8d2bf}.eram-tile.blocked .face{opacity:.62}"
    ".eram-tile.down{fill:#2f8f83;color:#bfe8df}.eram-tile.down.blocked{fill:#2b6b64;color:#7fb0a7}"
    ".eram-tile.down .face{display:none}"
)
_BODY = (
    '<g id="eram-body">'
    '<rect x="-18" y="-22" width="52" height="62" rx="9" fill="#000" opacity=".2"/>'
    '<path d="M-17-29H17Q21-29 23-27L28-22Q30-20 30-16V28Q30 35 23 35H-11Q-15 35-17 33L-22 28Z"'
    ' fill="#b4935a" stroke="#4d3d22"/>'
    '<rect x="-23.5" y="-28.5" width="47" height="57" rx="6.5" stroke="#6d5a38"/>'
    '<path d="M-15-20H15V20H-15ZM0-12L9 0 0 12-9 0Z" fill="none" stroke="currentColor"'
    ' stroke-width="1.6"/></g>'
)


def html(view: Observation, controls: Controls | None = None, secrets: State | None = None) -> str:
    """The board with its tray and tools."""
    tiles = view.tiles
    if secrets:
        tiles = [evolve(tile, face=FACE_NAMES[secrets.faces[tile.number]]) if tile.down else tile for tile in tiles]
    # A tile that has just left is still in flight, so with controls every face is at hand.
    faces = THEME.keys() if controls else {*view.tray, *[tile.face for tile in tiles]}
    drawn = draw_tiles(view.shape, tiles, definitions({face: THEME[face] for face in THEME if face in faces}), controls)
    page = templates(__package__).get_template("board.html")
    return page.render(view=view, controls=controls, referee=bool(secrets), tiles=drawn, names=NAMES, slots=SLOTS)


def draw(observation: Observation, theme: Mapping[str, str] = THEME) -> str:
    """What the player sees, as one whole SVG image. A theme maps each face to SVG about 34 units across."""
    tiles = observation.tiles
    shown = {face: picture for face, picture in theme.items() if any(tile.face == face for tile in tiles)}
    return draw_tiles(observation.shape, tiles, definitions(shown))


def definitions(theme: Mapping[str, str] = THEME) -> str:
    """The tile and the faces. A page with many boards holds these once."""
    faces = "".join(f'<g id="{face}">{picture}</g>' for face, picture in theme.items())
    return f"<defs><style>{_STYLE}</style>{_BODY}{faces}</defs>"


def draw_tiles(shape: Shape, tiles: Iterable[Tile], defs: str = "", controls: Controls | None = None) -> str:
    """The frame is the whole shape's, so it stays still as tiles leave."""
    layers = {z: rank for rank, z in enumerate(sorted({z for _, _, z in shape.places}))}

    def centre(x: int, y: int, z: int) -> tuple[int, int]:
        return x * _HALF_WIDTH - layers[z] * _DEPTH, y * _HALF_HEIGHT - layers[z] * _DEPTH

    xs, ys = zip(*[centre(*place) for place in shape.places], strict=True)
    width = max(xs) - min(xs) + 76
    frame = (
        f'viewBox="{min(xs) - 34} {min(ys) - 39} {width} {max(ys) - min(ys) + 86}" style="max-width:{width * _ZOOM}px"'
    )
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {frame} role="{"group" if controls else "img"}" '
        f'aria-label="ERAM board" stroke-linecap="round" stroke-linejoin="round">{defs}'
    ]
    # A tile's sides show to the south-east, so its neighbours there are drawn after it.
    for tile in sorted(tiles, key=lambda tile: (tile.z, tile.x + tile.y)):
        selected, (x, y) = bool(controls and tile.number == controls.selected), centre(tile.x, tile.y, tile.z)
        classes = (
            "eram-tile"
            + (" blocked" if not tile.free else "")
            + (" down" if tile.down else "")
            + (" selected" if selected else "")
        )
        face = f'<use class="face" href="#{tile.face}"/>' if tile.face else ""
        tap, marks = _tappable(tile, controls) if controls else ("", "")
        parts.append(
            f'<g class="{classes}" data-tile="{tile.number}" transform="translate({x} {y})"{tap}>'
            f'<use href="#eram-body"/>{face}{marks}</g>'
        )
    return "".join([*parts, "</svg>"])


def _tappable(tile: Tile, controls: Controls) -> tuple[str, str]:
    """A tile's further attributes, and the frames that mark it without colour."""
    name = NAMES[tile.face] if tile.face else "face down" if tile.down else "hidden"
    selected, advised = tile.number == controls.selected, tile.number in controls.advised
    tap = f' data-tap="tile {tile.number}" role="button" aria-label="{name}, tile {tile.number}"'
    tap += f' tabindex="0" aria-pressed="{str(selected).lower()}"' if tile.free else ""
    frame = '<rect class="eram-mark{}" x="-22" y="-27" width="44" height="54" rx="6"/>'
    return tap, (frame.format("") if selected else "") + (frame.format(" advised") if advised else "")
