"""A board that a designer has dealt by hand."""

from array import array
from pathlib import Path

from eram_tiles.boards.board import DealtBoard, read_setup
from eram_tiles.boards.dealing import Certified
from eram_tiles.design.checks import faults_of_play
from eram_tiles.design.files import naming, read_json
from eram_tiles.game import Eram
from eram_tiles.solver import solve

_EXPORT_KEYS = {"level", "id", "template", "target", "digest", "certificate", "needs"}


def read_board(path: Path) -> DealtBoard:
    with naming(path):
        data = read_json(path)
        match data:  # an exported level is a setup too
            case {"game": str(game), "levels": [level]} if game.strip().lower() == Eram.name:
                data = level
        if isinstance(data, dict):
            data = {key: value for key, value in data.items() if key not in _EXPORT_KEYS}
        return read_setup(data)


def certify(game: Eram, board: DealtBoard) -> tuple[Certified, list[str]]:
    """With the solver's win, or with why there is none."""
    solution = solve(game.first_state(game.deal_of(board)), compiled=game.is_compiled)
    certified = Certified(board, array("q", [move.number for move in solution.moves if move.number is not None]))
    if solution.verdict == "win":
        return certified, faults_of_play(
            certified, game.options.blocking, game.options.pairs_only, compiled=game.is_compiled
        )
    proved = "the solver has proved that it cannot be won"
    return certified, [
        proved if solution.verdict == "loss" else "the solver could not tell within its budget whether it can be won"
    ]
