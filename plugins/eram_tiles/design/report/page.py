"""The report as one page that needs no other file."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from eram_tiles.design.packs.diffs import Change
from eram_tiles.design.players.spread import SKILLS
from eram_tiles.render import definitions
from turnloom import to_data
from turnloom.front.drawing import templates
from turnloom_sim.features import LevelReport


def page(
    title: str, reports: Sequence[LevelReport], playouts: int, tolerance: float, changes: Sequence[Change] = ()
) -> str:
    changed = {each.id: str(each) for each in changes}
    levels: list[dict[str, Any]] = [_level(report) | {"change": changed.get(report.id or "", "")} for report in reports]
    measured = [level for level in levels if level["win_rate"] is not None]
    return (
        templates(__package__)
        .get_template("page.html")
        .render(
            title=title,
            levels=levels,
            changes=len(changes),
            removed=[each for each in changes if not each.new_level],
            invalid=sum(bool(report.faults) for report in reports),
            flagged=sum(bool(report.flags) for report in reports),
            templates=len({report.template for report in reports}),
            rates={key: fmean(level[key] for level in measured) for key in ("win_rate", *SKILLS) if measured},
            player=next((report.player for report in reports if report.player), "greedy"),
            skills=list(SKILLS),
            playouts=playouts,
            tolerance=tolerance,
            definitions=definitions(),
        )
    )


def _level(report: LevelReport) -> dict[str, Any]:
    study = to_data(report.detail) or {"fatal": None, "lost_at": None, "openings": {}, "losses": {}, "board": None}
    return {**report.to_data(), **study}
