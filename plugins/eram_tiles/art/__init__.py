"""The default theme: a picture for each face, told apart by outline alone. Colour only helps."""

from itertools import cycle

from eram_tiles.art.pictures import PICTURES
from eram_tiles.boards.board import FACE_NAMES

_INKS = ("#b3261e", "#1d4f9c", "#1b6b3a", "#9a5200", "#6b2d90", "#0b6672", "#2b2b33")


def _picture(ink: str, filled: str, stroked: str) -> str:
    solid = f'<path d="{filled}" fill="{ink}" fill-rule="evenodd"/>' if filled else ""
    line = f'<path d="{stroked}" fill="none" stroke="{ink}" stroke-width="3.4"/>' if stroked else ""
    return solid + line


_FACES = [face for face in FACE_NAMES if face]
NAMES = {face: name for face, (name, _, _) in zip(_FACES, PICTURES, strict=True)}
INKS = dict(zip(_FACES, cycle(_INKS)))
THEME = {face: _picture(INKS[face], *paths) for face, (_, *paths) in zip(_FACES, PICTURES, strict=True)}
