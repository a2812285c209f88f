"""The levels as the simulator asks for them: this is the `levels` feature."""

from collections.abc import Sequence

from eram_tiles.bots.playouts import playouts as play_out
from eram_tiles.design.fingerprints import fingerprint
from eram_tiles.design.sources import open_source
from eram_tiles.game import Eram
from eram_tiles.notation import notations
from eram_tiles.observation import OUTCOMES
from eram_tiles.rules import CLEARED
from eram_tiles.state import Deal, first_state
from turnloom import Run
from turnloom.protocols import Data
from turnloom.records import write_down
from turnloom.rng import stream
from turnloom_sim.features import LevelReport, Sources


class Campaign:
    def __init__(self, sources: Sources) -> None:
        self._source = open_source(sources)
        self._pinned = bool(sources.given)
        self.length, self.files = self._source.length, self._source.files

    def setup(self, game: Eram, seed: int) -> Data | None:
        return self._source.board(game, seed).setup if self._pinned else None

    def validate(self, game: Eram, run: Run, playouts: int, *, certificate: bool, detail: bool) -> LevelReport:
        seed = run.game_seed
        template, certified, faults, target, needs = self._source.level(game, seed)
        if not certified:
            facts = {"tiles": 0, "face_down": 0}
            return LevelReport(level=game.options.level, template=template, facts=facts, faults=tuple(faults))
        board, moves = certified
        deal = Deal(seed, self._pinned, board)
        line = ends = study = None
        if certificate and not faults:
            line = write_down(game, deal, notations(moves), OUTCOMES[CLEARED], run=run).to_json()
        if playouts and not faults:
            ends = play_out(board, playouts, stream(run.agent_seed(0)), game.options, compiled=game.is_compiled).ends
        if detail:
            from eram_tiles.design.report.study import study_level

            study = study_level(first_state(game, deal), () if faults else moves, ends, run)
        return LevelReport(
            level=game.options.level,
            template=template,
            facts={"tiles": len(board.faces), "face_down": board.down.count(1)},
            digest=board.digest,
            fingerprint=fingerprint(board),
            faults=tuple(faults),
            moves=len(moves),
            win_rate=ends[0] / playouts if ends else None,
            target=target,
            needs=needs,
            certificate=line,
            detail=study,
        )

    def html(self, title: str, reports: Sequence[LevelReport], playouts: int, tolerance: float) -> str:
        from eram_tiles.design.report.page import page

        return page(title, reports, playouts, tolerance)
