"""The levels as the simulator asks for them: this is the `levels` feature."""

from collections.abc import Sequence

from eram_tiles.design.fingerprints import fingerprint
from eram_tiles.design.players.spread import spread_of
from eram_tiles.design.playouts import Playouts, tiles_left
from eram_tiles.design.sources import Source, open_source
from eram_tiles.game import Eram
from eram_tiles.notation import notations
from eram_tiles.options import TOOLS, Options
from turnloom import Outcome, Run
from turnloom.protocols import Data
from turnloom.records import write_down
from turnloom.rng import stream
from turnloom_sim.features import LevelReport, Sources

_CLEARED = Outcome((0,), (1,), (1.0,), "cleared")


class Campaign:
    has_spread = can_be_steady = True

    def __init__(self, sources: Sources, opened: Source | None = None) -> None:
        self._source = opened or open_source(sources)
        self._pinned = bool(sources.given)
        self.length, self.files, self.options = self._source.length, self._source.files, dict(self._source.options)
        self.is_slow, self.staleness = self._source.is_slow, self._source.staleness

    def id_of(self, level: int) -> str | None:
        return self._source.id_of(level)

    def setup(self, game: Eram, seed: int) -> Data | None:
        return self._source.board(game, seed).setup if self._pinned else None

    def validate(
        self,
        game: Eram,
        run: Run,
        playouts: int,
        *,
        certificate: bool,
        detail: bool,
        spread: bool = False,
        steady: bool = False,
    ) -> LevelReport:
        seed = run.game_seed
        template, certified, faults, target, needs, flags, advice, player, bot = self._source.level(game, seed)
        if not certified:
            facts = {"tiles": 0, "face_down": 0}
            return LevelReport(level=game.options.level, template=template, facts=facts, faults=tuple(faults))
        board, moves = certified
        deal = game.deal_of(board, seed, pinned=self._pinned) if certificate or detail else None
        line = ends = study = players = by_skill = None
        luck = board.digest if steady else run.agent_seed(0)
        if deal and certificate and not faults:
            line = write_down(game, deal, notations(moves), _CLEARED, run=run).to_json()
        if playouts and not faults:
            ends = tiles_left(board, playouts, stream(luck), game.options, bot, compiled=game.is_compiled)
        if ends and (spread or detail):
            players = Playouts(board, game.options, stream(luck, "players"), game.is_compiled)
            by_skill = spread_of(players, playouts, self._tools(game.options))
        if deal and detail:
            from eram_tiles.design.report.study import study_level

            study = study_level(game.first_state(deal), () if faults else moves, ends, players, by_skill)
        return LevelReport(
            level=game.options.level,
            id=self.id_of(game.options.level),
            template=template,
            facts={"tiles": len(board.faces), "face_down": board.down.count(1)},
            digest=board.digest,
            fingerprint=fingerprint(board),
            faults=tuple(faults),
            moves=len(moves),
            win_rate=ends.count(0) / playouts if ends else None,
            target=target,
            playouts=len(ends or ()),
            player=player,
            spread=by_skill.rates if by_skill else None,
            flags=flags + (by_skill.flags if by_skill else ()),
            advice=advice,
            needs=needs,
            certificate=line,
            detail=study,
        )

    def html(self, title: str, reports: Sequence[LevelReport], playouts: int, tolerance: float) -> str:
        from eram_tiles.design.report.page import page

        return page(title, reports, playouts, tolerance)

    def _tools(self, options: Options) -> tuple[int, ...]:
        """Those given, or else a new player's."""
        return tuple([getattr(options, tool) if options.has_tools else self._source.grants.first for tool in TOOLS])
