"""Checks on a generated board that trust nothing the dealer says."""

from eram_tiles import rules
from eram_tiles.boards.board import FACE_NAMES, check_counts
from eram_tiles.boards.dealing import STRICT_PAIRS, Certified, Peeling
from eram_tiles.notation import unpacked
from eram_tiles.position import first_position
from turnloom import SetupError, engine

_ALLOWED = bytes(face for face in range(1, rules.FACES + 1) if face != rules.WIDE_FACE)


def faults(certified: Certified, peeling: Peeling = STRICT_PAIRS, *, compiled: bool = True) -> list[str]:
    """What is wrong with the faces or the certificate. A shape that overlaps cannot even be made."""
    faces, found = certified.board.faces, []
    unplayable = faults_of_play(certified, peeling.blocking, not peeling.tray, compiled=compiled)
    try:
        if unplayable or peeling.tray:  # a board that was cleared in pairs has even counts
            check_counts(faces)
    except SetupError as error:
        found.append(str(error))
    if barred := faces.translate(None, _ALLOWED):
        found.append(f"the generator must not use the face {FACE_NAMES[barred[0]]}")
    return found + unplayable


def faults_of_play(certified: Certified, blocking: str, pairs_only: bool, *, compiled: bool = True) -> list[str]:
    """What goes wrong when the certificate is played through the rules."""
    board, moves = certified
    position = first_position(board, blocking, pairs_only, compiled)
    played = engine.follow(position, moves, compiled)
    if played < len(moves):
        return [f"the certificate's move {played + 1}, {unpacked(moves[played])}, is refused"]
    return [] if position.ending == rules.CLEARED else ["the certificate does not clear the board"]
