"""The levels as the simulator asks for them."""

from eram_tiles.game import Eram
from eram_tiles.levels import checks
from eram_tiles.levels.playouts import playouts
from eram_tiles.levels.recipes import recipe
from eram_tiles.notation import unpacked
from eram_tiles.observation import OUTCOMES
from eram_tiles.rules import CLEARED
from eram_tiles.state import Deal
from turnloom import Run, SetupError
from turnloom.features import LevelReport, Sources
from turnloom.protocols import Data
from turnloom.records import write_down
from turnloom.rng import stream


class Campaign:
    length = 500

    def __init__(self, sources: Sources) -> None:
        self._sources = sources

    def setup(self, game: Eram, seed: int) -> Data | None:
        return None

    def validate(self, game: Eram, run: Run, games: int, *, certificate: bool, detail: bool) -> LevelReport:
        options, seed = game.options, run.game_seed
        try:
            made = recipe(options.level)
            certified = made.certified(game.dealer_seed(seed), compiled=True)
        except SetupError as error:
            return LevelReport(level=options.level, template="", facts={}, faults=(str(error),))
        board, faults = certified.board, checks.faults(certified)
        line = win_rate = None
        if certificate and not faults:
            moves = [str(unpacked(move)) for move in certified.certificate]
            line = write_down(game, Deal(seed, False, board), moves, OUTCOMES[CLEARED], run=run).to_json()
        if games and not faults:
            win_rate = playouts(board, games, stream(run.agent_seed(0)), options)[0] / games
        aimed = made.target is not None and (options.blocking, options.tray) == ("strict", "singles")
        return LevelReport(
            level=options.level,
            template=made.template,
            facts={"tiles": len(board.faces), "face_down": board.down.count(1)},
            digest=board.digest,
            likeness=checks.likeness(board),
            faults=tuple(faults),
            moves=len(certified.certificate),
            win_rate=win_rate,
            target=made.target / 1000 if aimed else None,
            certificate=line,
        )
