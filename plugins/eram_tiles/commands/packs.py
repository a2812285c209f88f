"""`sim eram lock` and `sim eram diff`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from turnloom import to_data
from turnloom.events import log
from turnloom.front.words import count, format_pairs
from turnloom_sim.commands import options
from turnloom_sim.commands.printing import print_json, show, table

if TYPE_CHECKING:
    from eram_tiles.design.packs.diffs import Change

_MOST_SHOWN = 40


def lock(
    pack: Annotated[Path, typer.Argument(metavar="PACK")],
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Choose a pack's boards for good, in a file beside it. Only new and edited levels are calibrated."""
    from eram_tiles.design.packs.diffs import changes
    from eram_tiles.design.packs.locking import lock_pack
    from eram_tiles.design.packs.plans import Plan, advice
    from eram_tiles.design.packs.reading import LOCK

    before, locked = lock_pack(pack, {"jobs": jobs or "auto", "scheduler": scheduler})
    found = changes(before.lock.levels if before.lock else (), locked.levels)
    made, missed = sum(isinstance(each, Plan) for each in before.levels), [each for each in locked.levels if each.reach]
    if json:
        misses = [{key: getattr(each, key) for key in ("id", "target", "win_rate", "reach")} for each in missed]
        print_json(
            {
                "lock": str(pack.with_suffix(LOCK)),
                "levels": len(locked.levels),
                "calibrated": made,
                **_by_kind(found),
                "missed": misses,
            }
        )
        return
    show(
        f"{pack.with_suffix(LOCK)} has {count(len(locked.levels), 'level')}: "
        f"{made:,} calibrated, and {len(locked.levels) - made:,} kept."
    )
    if before.unnamed:
        show(f"{count(len(before.unnamed), 'id')} added to {pack}. Keep both files.")
    if before.lock and found:
        _show_changes(found)
    for each in missed[:_MOST_SHOWN]:
        show(f"{each.id} wins {each.win_rate:.0%}, for a target of {each.target:.0%}: {advice(each)}.", style="yellow")
    if missed[_MOST_SHOWN:]:
        show(f"{len(missed) - _MOST_SHOWN:,} more missed their targets.", style="yellow")


def diff(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="A pack, or a lock.")],
    new: Annotated[Path, typer.Argument(metavar="NEW")],
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the new version's report, with its changes.")
    ] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Show the levels that were added, removed, moved or changed, and how their difficulty differs."""
    from eram_tiles.design.packs.diffs import changes
    from eram_tiles.design.packs.locking import chosen_levels
    from eram_tiles.design.packs.reading import read_pack
    from turnloom_sim.files import HTML, check_output, write_report
    from turnloom_sim.runner.settings import WorkSettings

    packs, work = [read_pack(old), read_pack(new)], WorkSettings(jobs=jobs or "auto", scheduler=scheduler)
    if html:
        check_output(html, [old, new, *packs[0].files, *packs[1].files], HTML)
    before, after = (chosen_levels(pack, work) for pack in packs)
    found = changes(before, after)
    if packs[0].name != packs[1].name:
        log().warning(
            "their names differ, so they are two campaigns to a profile or a server",
            old=packs[0].name,
            new=packs[1].name,
        )
    tools, name = (_change(*[getattr(pack, key) for pack in packs]) for key in ("tools", "name"))
    if html:
        from eram_tiles.design.changes_page import page_of_changes

        write_report(html, page_of_changes(f"{new}, against {old}", packs[1], after, found, work))
    if json:
        print_json({**_by_kind(found), "levels": [each._asdict() for each in found], "tools": tools, "name": name})
        return
    _show_changes(found) if found else show("No level differs.")
    if tools:
        show(f"The tools differ: {format_pairs(tools['old'])} has become {format_pairs(tools['new'])}.")


def _change(old: object, new: object) -> dict[str, Any] | None:
    return None if old == new else {"old": to_data(old), "new": to_data(new)}


def _by_kind(found: list[Change]) -> dict[str, list[str]]:
    from eram_tiles.design.packs.diffs import KINDS

    return {kind: [each.id for each in found if kind in each.kinds] for kind in KINDS}


def _show_changes(found: list[Change]) -> None:
    rows = table("Id", "Change", "Level", "Win rate", right="Level")
    for each in found[:_MOST_SHOWN]:
        rates = [f"{rate:.0%}" for rate in (each.old_win_rate, each.new_win_rate) if rate is not None]
        rows.add_row(
            each.id,
            str(each),
            str(each.new_level or each.old_level),
            " to ".join(rates if "changed" in each.kinds else rates[:1]),
        )
    totals = ", ".join(f"{len(ids):,} {kind}" for kind, ids in _by_kind(found).items())
    show(rows, "", f"{totals}." + " --json lists them all." * (len(found) > _MOST_SHOWN))
