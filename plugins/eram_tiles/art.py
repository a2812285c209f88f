"""The default theme: a picture for each face, told apart by outline alone. Colour only helps."""

from itertools import cycle

from eram_tiles.board import FACE_NAMES

_INKS = ("#b3261e", "#1d4f9c", "#1b6b3a", "#9a5200", "#6b2d90", "#0b6672", "#2b2b33")


def _disc(x: float, y: float, radius: float) -> str:
    return f"M{x - radius} {y}a{radius} {radius} 0 1 0 {2 * radius} 0a{radius} {radius} 0 1 0 {-2 * radius} 0Z"


# A name, a filled path and a stroked path, within 17 units of the origin.
_PICTURES = (
    ("heart", "M0 15C-24-2-11-21 0-8C11-21 24-2 0 15Z", ""),
    ("star", "M0-17L4.4-5.6 16.5-5 7 2.7 10.3 14.5 0 7.8-10.3 14.5-7 2.7-16.5-5-4.4-5.6Z", ""),
    ("fir", "M0-17L9-5H5L14 9H3V16H-3V9H-14L-5-5H-9Z", ""),
    (
        "sun",
        _disc(0, 0, 7),
        "M0-16V-11M0 16V11M-16 0H-11M16 0H11M-11-11L-8-8M11 11L8 8M-11 11L-8 8M11-11L8-8",
    ),
    ("moon", "M3-15A15 15 0 1 0 14 8A13.5 13.5 0 0 1 3-15Z", ""),
    ("drop", "M0-17C4-9 11-3 11 5A11 11 0 0 1-11 5C-11-3-4-9 0-17Z", ""),
    ("key", "", _disc(0, -9, 6.5) + "M0-2V16M0 8H7M0 14H8"),
    ("flag", "M-10-15H15L8-7 15 1H-10Z", "M-11-15V16"),
    ("anchor", "", _disc(0, -12, 3.5) + "M0-8V15M-7-3H7M-14 4C-12 18 12 18 14 4"),
    ("clover", _disc(0, -9, 7) + _disc(-8.5, 3, 7) + _disc(8.5, 3, 7), "M0-3V16"),
    ("crown", "M-16-11L-8-1 0-14 8-1 16-11 13 7H-13Z", "M-12 12H12"),
    ("bolt", "M5-17L-12 3H-2L-5 17 12-4H2Z", ""),
    ("fish", "M-17 0C-9-13 3-11 9-3L17-10V10L9 3C3 11-9 13-17 0Z" + _disc(-8, -2, 2), ""),
    ("note", _disc(-9, 11, 5) + _disc(8, 8, 5), "M-5.5 11V-11L11.5-15V8M-5-6L11-10"),
    ("ring", "", _disc(0, 0, 14)),
    ("waves", "", "M-15-9q5-7 10 0t10 0t10 0M-15 1q5-7 10 0t10 0t10 0M-15 11q5-7 10 0t10 0t10 0"),
    ("leaf", "M15-16C-8-16-16-3-9 8L6-6-7 10C5 17 16 6 15-16Z", "M-14 15L-8 9"),
    ("bell", "M0-16C13-15 8 2 16 9H-16C-8 2-13-15 0-16Z" + _disc(0, 13.5, 3.5), ""),
    ("diamond", "M0-17L12 0 0 17-12 0Z", ""),
    ("umbrella", "M-16 0A16 16 0 0 1 16 0Z", "M0 0V11a4 4 0 0 1-8 0"),
    ("house", "M0-16L17 0H12V15H4V4H-4V15H-12V0H-17Z", ""),
    ("plus", "M-5-15H5V-5H15V5H5V15H-5V5H-15V-5H-5Z", ""),
    ("cloud", "M-9 10A7 7 0 0 1-10-4A10 10 0 0 1 9-5A7.5 7.5 0 0 1 9 10Z", ""),
    ("arrow", "M0-17L14-1H5V16H-5V-1H-14Z", ""),
    ("hourglass", "M-9 14L0 3 9 14Z", "M-11-15H11L-11 15H11Z"),
    ("eye", _disc(0, 0, 5), "M-16 0Q0-19 16 0Q0 19-16 0Z"),
    ("snowflake", "", "M0-16V16M-14-8L14 8M-14 8L14-8M-5-14L0-9 5-14M-5 14L0 9 5 14"),
    ("square", "M-12-12H12V12H-12Z", ""),
    ("cherries", _disc(-8, 9, 7) + _disc(9, 7, 6.5), "M-8 4Q-5-8 4-15Q5-5 9 2"),
    ("boat", "M-16 7H16L10 15H-10ZM2-17L14 4H2ZM-2-10V4H-12Z", ""),
    ("spiral", "", "M0 0a3 3 0 0 1 6 0a7 7 0 0 1-14 0a11 11 0 0 1 22 0a15 15 0 0 1-22 13"),
    ("cup", "M-14-6H8V6Q8 15-3 15T-14 6Z", "M8-3C18-4 18 8 7 7M-8-16V-11M1-16V-11"),
    ("butterfly", "M0-2C-12-24-24-4-7 1C-21 12-5 22 0 5C5 22 21 12 7 1C24-4 12-24 0-2Z", ""),
    ("triangle", "", "M0-14L15 13H-15Z"),
    ("lock", "M-12-3H12V16H-12Z" + _disc(0, 6, 3), "M-7-3V-8a7 7 0 0 1 14 0V-3"),
    ("saltire", "", "M-12-12L12 12M12-12L-12 12"),
    ("ladder", "", "M-8-16V16M8-16V16M-8-9H8M-8 0H8M-8 9H8"),
    ("cactus", "M-4 17V-13a4 4 0 0 1 8 0V17Z", "M-4 5H-8Q-12 5-12 0V-6M4 0H8Q12 0 12-5V-10"),
    ("mountains", "M-17 13L-5-13 3 2 8-5 17 13Z", ""),
    ("dice", "".join(_disc(x, y, 4.5) for x, y in ((-10, -10), (10, -10), (0, 0), (-10, 10), (10, 10))), ""),
    ("letter", "", "M-15-10H15V11H-15ZM-15-10L0 3 15-10"),
    ("cat", "M-14-15L-5-8H5L14-15V3A14 12 0 0 1-14 3Z" + _disc(-6, 2, 2.5) + _disc(6, 2, 2.5), ""),
    ("glass", "M-10-16H10C12 6-12 6-10-16Z", "M0 0V14M-7 15H7"),
    ("infinity", "", "M0 0C-20-22-20 22 0 0C20-22 20 22 0 0Z"),
    ("bar", "M-17-5H17V5H-17Z", ""),
    ("scissors", "", _disc(-8, 11, 4.5) + _disc(8, 11, 4.5) + "M-5 7L9-16M5 7L-9-16"),
    (
        "chequers",
        "M-15-15h10v10h-10ZM5-15h10v10H5ZM-15 5h10v10h-10ZM5 5h10v10H5ZM-5-5H5V5H-5Z",
        "M-15-15H15V15H-15Z",
    ),
    ("smile", _disc(-7, -8, 3.5) + _disc(7, -8, 3.5), "M-14 2C-10 18 10 18 14 2"),
    ("trident", "", "M0-16V16M-11-14V-5Q-11 3 0 3T11-5V-14"),
    ("tick", "", "M-14 2L-5 12 14-12"),
)


def _picture(ink: str, filled: str, stroked: str) -> str:
    solid = f'<path d="{filled}" fill="{ink}" fill-rule="evenodd"/>' if filled else ""
    line = f'<path d="{stroked}" fill="none" stroke="{ink}" stroke-width="3.4"/>' if stroked else ""
    return solid + line


_FACES = [face for face in FACE_NAMES if face]
NAMES = {face: name for face, (name, _, _) in zip(_FACES, _PICTURES, strict=True)}
INKS = dict(zip(_FACES, cycle(_INKS)))
THEME = {face: _picture(INKS[face], *paths) for face, (_, *paths) in zip(_FACES, _PICTURES, strict=True)}
