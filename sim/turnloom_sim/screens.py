"""What a run ends in, for a person to read."""

from typing import Any

from turnloom.errors import printable
from turnloom.features import LevelReport
from turnloom.kit.intervals import wilson
from turnloom_sim.output import count, show, table
from turnloom_sim.schedule import Schedule
from turnloom_sim.statistics import mean_and_error
from turnloom_sim.tally import Tally
from turnloom_sim.validating import TOLERANCE, Summary

_MOST_SCORES = 30


def show_play(schedule: Schedule, tally: Tally, seconds: float) -> None:
    seats = table("Seat", "Bot", "Wins", "95% interval", "Mean score ± SE", "Mean payoff", right="Wins")
    for number, seat in enumerate(tally.seats):
        (low, high), (mean, error) = wilson(seat.wins / tally.games, tally.games), mean_and_error(seat.scores)
        score = "-" if mean is None else f"{mean:.4f}" + ("" if error is None else f" ± {error:.4f}")
        cells = (
            f"{seat.wins / tally.games:.1%}",
            f"{low:.1%} to {high:.1%}",
            score,
            f"{seat.payoff / tally.games:.3f}",
        )
        seats.add_row(str(number), printable(seat.bot), *cells)
    _show_heading(schedule, seconds)
    if len(tally.seats) == 1 and 2 < len(counts := tally.seats[0].scores) <= _MOST_SCORES:
        spread = table("Score", "Games", "", right="Score")
        for value in sorted(counts):
            spread.add_row(f"{value:g}", f"{counts[value]:,}", _bar(counts[value] / max(counts.values()), 40))
        show(spread, "")
    show(
        seats,
        "",
        f"{count(tally.games, 'game')}, {count(tally.moves, 'move')}, the longest {tally.longest:,}.",
        "Endings: " + ", ".join(f"{reason} {number:,}" for reason, number in tally.reasons.most_common()) + ".",
    )
    show_faults(tally.data())


def show_faults(data: dict[str, Any]) -> None:
    if data["failed"]:
        show(f"{count(data['failed'], 'game')} forfeited:", style="red")
        for fault in data["forfeits"]:
            show(
                f"  game {fault['game']}, {fault['bot']} in seat {fault['player']}: {fault['cause']}",
                style="red",
            )
            show(f"    {fault['command']}")
        show(*_more(data["failed"] - len(data["forfeits"])), style="red")


def show_validation(schedule: Schedule, summary: Summary, playouts: int, seconds: float) -> None:
    facts = list(dict.fromkeys(name for block in summary.blocks for name in block.facts))
    names = [name.replace("_", " ").capitalize() for name in facts]
    blocks = table("Levels", "Valid", *names, "Target", "Win rate", "", "Flags", right="Valid")
    for block in summary.blocks:
        blocks.add_row(
            f"{block.first}-{block.last}" if block.levels > 1 else str(block.first),
            f"{block.levels - block.failed:,}/{block.levels:,}",
            *[f"{block.facts[name]:.0f}" for name in facts],
            f"{block.target:.0%}",
            f"{block.win_rate:.0%}",
            "" if block.win_rate.value is None else _bar(block.win_rate.value, 14),
            f"{block.flagged or '':}",
            style="red" if block.failed else None,
        )
    _show_heading(schedule, seconds)
    show(blocks, "")
    if summary.failed:
        lines = [f"  level {each.level}: {'; '.join(each.faults)}" for each in summary.invalid]
        heading = f"{summary.failed:,} of {count(summary.games, 'board')} invalid:"
        show(heading, *lines, *_more(summary.failed - len(lines)), style="red")
    else:
        boards = "The board is" if summary.games == 1 else f"All {summary.games:,} boards are"
        show(
            f"{boards} valid and cleared by a certificate ({count(len(summary.templates), 'template')}).",
            style="green",
        )
    if playouts:
        show(f"Win rate: {count(playouts, 'playout')} a level by a bot that never plans, without tools.")
    if summary.flags:
        lines = [f"  level {each.level} ({each.template}): {_doubts(each)}" for each in summary.doubtful]
        heading = "Flags: " + ", ".join(f"{number:,} {flag}" for flag, number in summary.flags.items())
        show(
            heading,
            *lines,
            *_more(sum(block.flagged for block in summary.blocks) - len(lines)),
            style="yellow",
        )
    else:
        aimed = playouts and any(block.target.count for block in summary.blocks)
        on_target = f", and no level more than {TOLERANCE * 100:.0f} points off its target"
        show(f"No duplicates{on_target if aimed else ''}.")


def _show_heading(schedule: Schedule, seconds: float) -> None:
    show(f"{schedule} ({seconds:.1f} s)", "", style="bold")


def _bar(share: float, width: int) -> str:
    return ("#" * round(share * width)).ljust(width, ".")


def _doubts(report: LevelReport) -> str:
    doubts = [f"the same board as level {report.duplicate_of}"] if report.duplicate_of else []
    if "off-target" in report.flags:
        doubts.append(f"wins {report.win_rate:.0%}, target {report.target:.0%}")
    return "; ".join(doubts)


def _more(number: int) -> list[str]:
    return [f"  and {number:,} more"] if number > 0 else []
