"""The report of a pack's new version, with what has changed."""

from collections.abc import Sequence
from functools import partial

from attrs import evolve

from eram_tiles.design.campaign import Campaign
from eram_tiles.design.packs.diffs import Change
from eram_tiles.design.packs.reading import Pack
from eram_tiles.design.report.page import page
from eram_tiles.design.sources import PackSource
from eram_tiles.game import Eram
from eram_tiles.levels.locks import LockedLevel
from eram_tiles.options import Options
from turnloom import Run, UsageError, from_data
from turnloom_sim.api import PLAYOUTS
from turnloom_sim.features import LevelReport, Sources
from turnloom_sim.runner.planning import workers_for
from turnloom_sim.runner.settings import WorkSettings
from turnloom_sim.validation.flags import flagged
from turnloom_sim.validation.validating import MAX_REPORTED, TOLERANCE
from turnloom_sim.workers.mapping import parallel_map
from turnloom_sim.workers.progress import track


def page_of_changes(
    title: str, pack: Pack, levels: tuple[LockedLevel, ...], changes: Sequence[Change], work: WorkSettings
) -> str:
    if len(levels) > MAX_REPORTED:
        raise UsageError(f"a report holds at most {MAX_REPORTED:,} levels")
    campaign = Campaign(Sources(pack=pack.path), PackSource(evolve(pack, levels=levels, lock=None)))
    with workers_for(work, len(levels) > 50) as workers:
        studied = parallel_map(partial(_study, campaign), range(1, len(levels) + 1), workers)
        reports = list(track(flagged(studied, TOLERANCE), "validating", len(levels)))
    return page(title, reports, PLAYOUTS, TOLERANCE, changes)


def _study(campaign: Campaign, level: int) -> LevelReport:
    game = Eram(from_data({**campaign.options, "level": level}, Options)).compiled()
    return campaign.validate(game, Run(0, level), PLAYOUTS, certificate=False, detail=True)
