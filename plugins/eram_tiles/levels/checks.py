"""Checks on a generated board that trust nothing the dealer says."""

from functools import lru_cache

from eram_tiles import rules
from eram_tiles.board import FACE_NAMES, Board, check_counts
from eram_tiles.dealing import Certified
from eram_tiles.notation import unpacked
from eram_tiles.options import Options
from eram_tiles.shape import Shape, tidy
from turnloom import SetupError, checksum
from turnloom.portable import runner

_STRICTEST = Options(blocking="strict", tray="pairs")  # what clears a board under these clears it under all
_NUMBERS = bytes(range(256))
_ALLOWED = bytes(face for face in range(1, rules.FACES + 1) if face != rules.WIDE_FACE)


def faults(certified: Certified, *, compiled: bool = True) -> list[str]:
    """What is wrong with the faces or the certificate. A shape that overlaps cannot even be made."""
    faces, found = certified.board.faces, []
    try:
        check_counts(faces)
    except SetupError as error:
        found.append(str(error))
    if barred := faces.translate(None, _ALLOWED):
        found.append(f"the generator must not use the face {FACE_NAMES[barred[0]]}")
    return found + faults_of_play(certified, _STRICTEST, compiled=compiled)


def faults_of_play(certified: Certified, options: Options, *, compiled: bool = True) -> list[str]:
    """What goes wrong when the certificate is played through the rules."""
    board, moves = certified
    links, start = board.shape.wiring(options.blocking)
    played, end = runner(rules.run_moves, compiled)(
        links, start, board.faces, board.down, options.pairs_only, moves
    )
    if played < len(moves):
        return [f"the certificate's move {played + 1}, {unpacked(moves[played])}, is refused"]
    return [] if end == rules.CLEARED else ["the certificate does not clear the board"]


def likeness(board: Board) -> str:
    """The same for boards that differ only by mirroring, turning, moving, numbering, face names or flips."""
    outline, views = _orientations(board.shape)
    patterns = []
    for view in views:
        faces = bytes(map(board.faces.__getitem__, view))
        first_seen = bytes(dict.fromkeys(faces))
        patterns.append(faces.translate(bytes.maketrans(first_seen, _NUMBERS[: len(first_seen)])))
    return checksum(outline + min(patterns))


@lru_cache(maxsize=2048)
def _orientations(shape: Shape) -> tuple[bytes, list[list[int]]]:
    """The least of the shape's eight images, and the order of the tiles in each image that equals it."""
    images = []
    for across, down, turn in ((a, d, t) for a in (1, -1) for d in (1, -1) for t in (False, True)):
        places = [
            (y * down, x * across, z) if turn else (x * across, y * down, z) for x, y, z in shape.places
        ]
        order = sorted(range(len(places)), key=lambda tile: places[tile][::-1])
        images.append((tidy(places), order))
    least = min(image for image, _ in images)
    return checksum(least).encode(), [order for image, order in images if image == least]
