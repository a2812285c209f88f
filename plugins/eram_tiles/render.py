"""A board as SVG, for reports and front ends alike.

Each tile is a `<g class="eram-tile" data-tile="N">`, with the further classes `blocked` and `down`, so a page
can animate tiles and take taps without drawing anything itself.
"""

from collections.abc import Iterable, Mapping

from eram_tiles.art import THEME
from eram_tiles.observation import Observation, Tile
from eram_tiles.shape import Shape

_HALF_WIDTH, _HALF_HEIGHT = 24, 29
_DEPTH = 6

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


def draw(observation: Observation, theme: Mapping[str, str] = THEME) -> str:
    """What the player sees, as one whole SVG image. A theme maps each face to SVG about 34 units across."""
    tiles = observation.tiles
    shown = {face: picture for face, picture in theme.items() if any(tile.face == face for tile in tiles)}
    return draw_tiles(observation.shape, tiles, definitions(shown))


def definitions(theme: Mapping[str, str] = THEME) -> str:
    """The tile and the faces. A page with many boards holds these once."""
    faces = "".join(f'<g id="{face}">{picture}</g>' for face, picture in theme.items())
    return f"<defs><style>{_STYLE}</style>{_BODY}{faces}</defs>"


def draw_tiles(shape: Shape, tiles: Iterable[Tile], defs: str = "") -> str:
    """The frame is the whole shape's, so it stays still as tiles leave."""
    layers = {z: rank for rank, z in enumerate(sorted({z for _, _, z in shape.places}))}

    def centre(x: int, y: int, z: int) -> tuple[int, int]:
        return x * _HALF_WIDTH - layers[z] * _DEPTH, y * _HALF_HEIGHT - layers[z] * _DEPTH

    xs, ys = zip(*[centre(*place) for place in shape.places], strict=True)
    frame = f"{min(xs) - 34} {min(ys) - 39} {max(xs) - min(xs) + 76} {max(ys) - min(ys) + 86}"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{frame}" role="img" aria-label="ERAM board"'
        f' stroke-linecap="round" stroke-linejoin="round">{defs}'
    ]
    # A tile's sides show to the south-east, so its neighbours there are drawn after it.
    for tile in sorted(tiles, key=lambda tile: (tile.z, tile.x + tile.y)):
        classes = "eram-tile" + " blocked" * (not tile.free) + " down" * tile.down
        face = f'<use class="face" href="#{tile.face}"/>' if tile.face else ""
        x, y = centre(tile.x, tile.y, tile.z)
        parts.append(
            f'<g class="{classes}" data-tile="{tile.number}" transform="translate({x} {y})">'
            f'<use href="#eram-body"/>{face}</g>'
        )
    return "".join([*parts, "</svg>"])
