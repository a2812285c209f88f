"""The results of `api`, for a person to read."""

from collections import Counter
from collections.abc import Mapping, Sequence

from turnloom.endings import MAX_MOVES
from turnloom.errors import printable
from turnloom.front.words import count
from turnloom_sim.commands.printing import show, table
from turnloom_sim.intervals import wilson
from turnloom_sim.results import Block, Comparison, LevelResult, PlayTotals, RunResult, Tournament, Validation

_MOST_SCORES = 30
_DOUBTS = {
    "not-locked": "not locked",
    "spike": "much harder than its neighbours",
    "trap": "more skill does worse",
    "no-skill": "skill makes no difference",
}


def show_run(data: RunResult, seconds: float) -> None:
    seats = table("Seat", "Bot", "Wins", "95% interval", "Mean score ± SE", "Mean payoff", right="Wins")
    labels = _labels([seat["bot"] for seat in data["seats"]], 12)
    seats.padding = (0, 1, 0, 0)
    for number, seat in enumerate(data["seats"]):
        wins, error = seat["wins"] / data["games"], seat["score_error"]
        score = _or_dash(seat["score"], ".4f") + ("" if error is None else f" ± {error:.4f}")
        interval = "{:.1%} to {:.1%}".format(*wilson(wins, data["games"]))
        seats.add_row(str(number), labels[seat["bot"]], f"{wins:.1%}", interval, score, f"{seat['payoff']:.3f}")
    show(f"{data['title']} ({seconds:.1f} s)", "", style="bold")
    if len(data["seats"]) == 1 and 2 < len(counts := data["seats"][0]["scores"]) <= _MOST_SCORES:
        spread = table("Score", "Games", "", right="Score")
        for score, times in counts.items():
            spread.add_row(score, f"{times:,}", _bar(times / max(counts.values()), 40))
        show(spread, "")
    endings = sorted(data["reasons"].items(), key=lambda each: -each[1])
    show(
        seats,
        "",
        *_legend(labels),
        f"{count(data['games'], 'game')}, {count(data['moves'], 'move')}, the longest {data['longest']:,}.",
        "Endings: " + ", ".join(f"{reason} {number:,}" for reason, number in endings) + ".",
    )
    _show_retries([(seat["bot"], seat["retries"]) for seat in data["seats"]])
    _show_faults(data)


def show_tournament(data: Tournament) -> None:
    bots = data["bots"]
    optional = {"Mixed": bool(bots[0]["mixed"]), "Faults": bool(data["failed"])}
    headings = ["", "Bot", "Score", "95% interval", "Elo", "95% interval ", "ms/move", *filter(optional.get, optional)]
    standings, labels = (
        table(*headings, right="Score"),
        _labels([each["bot"] for each in bots], 16 - 4 * sum(optional.values())),
    )
    cross = table("", "Share against", *[str(place) for place in range(1, len(bots) + 1)], right="1")
    standings.padding = (0, 0) if any(optional.values()) else (0, 1, 0, 0)
    for column in standings.columns:
        column.no_wrap = True
    for place, bot in enumerate(bots, 1):
        name, score, elo, think = labels[bot["bot"]], bot["score"], bot["elo"], bot["seconds_per_move"]
        standings.add_row(
            str(place), name, f"{score['value']:.3f}", f"{score['low']:.3f} to {score['high']:.3f}",
            f"{elo['value']:+.0f}", f"{elo['low']:+.0f} to {elo['high']:+.0f}", _or_dash(think and 1000 * think, ".2f"),
            *([f"{bot['mixed']['value']:.3f}"] if bot["mixed"] else []), *[str(bot["faults"])] * optional["Faults"],
        )  # fmt: skip
        shares = [bot["against"].get(rival["bot"]) for rival in bots]
        cross.add_row(str(place), name, *[f"{share['value']:.1%}" if share else "" for share in shares])
    show(data["title"], "", style="bold")
    show(standings, "", cross, "", *_legend(labels))
    show(f"{count(data['games'], 'game')} on {count(data['deals'], 'deal')}.")
    _show_openings(data["openings"])
    _show_retries([(each["bot"], each["retries"]) for each in bots])
    _show_faults(data)


def _labels(names: Sequence[str], width: int) -> dict[str, str]:
    """Short enough for a table: a long name keeps its end, which is where two versions of a bot differ."""
    short = {name: printable(name if len(name) <= width else f"~{name[1 - width :]}") for name in names}
    clash = Counter(short.values())
    return {name: label if clash[label] == 1 else f"~{place}" for place, (name, label) in enumerate(short.items(), 1)}


def _legend(labels: Mapping[str, str]) -> list[str]:
    return [f"{label} is {name}" for name, label in labels.items() if label != printable(name)]


def _show_openings(moves: int) -> None:
    if moves:
        show(f"Each deal began with {count(moves, 'random move')}, the same for all bots (--openings).")


def _show_retries(retries: Sequence[tuple[str, int]]) -> None:
    if any(number for _, number in retries):
        show("Retries: " + ", ".join(f"{bot} {number:,}" for bot, number in retries if number) + ".")


def show_comparison(data: Comparison) -> None:
    a, b, low, high = data["a"], data["b"], data["elo0"], data["elo1"]
    unit, option = ("normalised Elo", "--nelo") if data["model"] == "normalised" else ("Elo", "--elo")
    # The test rules one bound out. It does not show that the other is the truth.
    ahead = f"{a} beats {b}" + (f" by more than {low:g} {unit}." if low else ".")
    behind = f"{a} leads {b} by less than {high:g} {unit}, if at all."
    verdicts = {
        "better": ahead if low >= 0 else f"{a} trails {b} by less than {-low:g} {unit}, if at all.",
        "not-better": behind if high > 0 else f"{a} trails {b}" + (f" by more than {-high:g} {unit}." if high else "."),
        "undecided": f"Undecided: allow more --games, or set {option}0 and {option}1 further apart.",
    }
    show(data["title"], verdicts[data["verdict"]], style="bold")
    show(
        f"{count(data['games'], 'game')} on {count(data['deals'], 'deal')}; its share is {data['share']:.1%}.",
        f"The log evidence for a lead of {high:g} over one of {low:g} {unit} is {data['ratio']:+.2f}; "
        f"it decides at ±{data['bound']:.2f}.",
    )
    _show_openings(data["openings"])
    _show_retries(list(data["retries"].items()))
    _show_faults(data)


def show_validation(data: Validation, seconds: float) -> None:
    summary = data["summary"]
    show(f"{data['title']} ({seconds:.1f} s)", "", style="bold")
    _show_blocks(data)
    _show_spread(data)
    if data["failed"]:
        lines = [f"  level {each['level']}: {'; '.join(each['faults'])}" for each in summary["invalid"]]
        heading = f"{data['failed']:,} of {count(data['games'], 'board')} invalid:"
        show(heading, *lines, *_more(data["failed"] - len(lines)), style="red")
    else:
        boards = "The board is" if data["games"] == 1 else f"All {data['games']:,} boards are"
        show(f"{boards} valid and cleared by a certificate ({count(summary['templates'], 'template')}).", style="green")
    for option, levels in summary["needs"].items():
        show(f"The option {option} is needed to clear {count(levels, 'board')}.", style="yellow")
    if data["playouts"]:
        player = ", ".join(summary["players"]) or "a bot that never plans"
        show(f"Win rate: {count(data['playouts'], 'playout')} a level by {player}, without tools.")
    _show_flags(data)


def _show_blocks(data: Validation) -> None:
    blocks = data["summary"]["blocks"]
    facts = list(dict.fromkeys(name for block in blocks for name in block["facts"]))
    names = [name.replace("_", " ").capitalize() for name in facts]
    rows = table("Levels", "Valid", *names, "Target", "Win rate", "", "Flags", right="Valid")
    for block in blocks:
        rows.add_row(
            _span(block),
            f"{block['levels'] - block['failed']:,}/{block['levels']:,}",
            *[_or_dash(block["facts"].get(name), ".0f") for name in facts],
            _or_dash(block["target"], ".0%"),
            _or_dash(block["win_rate"], ".0%"),
            "" if block["win_rate"] is None else _bar(block["win_rate"], 14),
            str(block["flagged"] or ""),
            style="red" if block["failed"] else None,
        )
    show(rows, "")


def _show_spread(data: Validation) -> None:
    if blocks := [block for block in data["summary"]["blocks"] if block["spread"]]:
        names = list(blocks[0]["spread"])
        headings = [heading for name in names for heading in (name.capitalize(), "+ tools")]
        rows = table("Levels", *headings, right=headings[0])
        for block in blocks:
            rows.add_row(_span(block), *[_or_dash(rate, ".0%") for name in names for rate in block["spread"][name]])
        show(rows, "", "These players are models, and are fitted to no real ones.")


def _span(block: Block) -> str:
    return f"{block['first']}-{block['last']}" if block["levels"] > 1 else str(block["first"])


def _show_flags(data: Validation) -> None:
    summary = data["summary"]
    if summary["flags"]:
        lines = [
            f"  level {each['level']} ({each['id'] or each['template']}): {_doubts(each)}"
            for each in summary["flagged"]
        ]
        lines += ["  the pack has changed since it was locked: lock it again"] * ("stale-lock" in summary["flags"])
        heading = "Flags: " + ", ".join(f"{number:,} {flag}" for flag, number in summary["flags"].items())
        show(
            heading,
            *lines,
            *_more(sum(block["flagged"] for block in summary["blocks"]) - len(summary["flagged"])),
            style="yellow",
        )
    elif data["playouts"] and any(block["target"] is not None for block in summary["blocks"]):
        show(f"No duplicates, and no level more than {data['tolerance'] * 100:.0f} points off its target.")
    else:
        show("No duplicates.")


def _show_faults(data: PlayTotals) -> None:
    if data["endless"]:
        show(f"{count(data['endless'], 'game')} had no end after {MAX_MOVES:,} moves, and ended level.", style="yellow")
    if data["fallbacks"]:
        show(f"{count(data['fallbacks'], 'game')} failed when compiled, and ran in plain Python.", style="yellow")
    if data["failed"]:
        show(f"{count(data['failed'], 'game')} forfeited:", style="red")
        for fault in data["forfeits"]:
            show(f"  game {fault['game']}, {fault['bot']} in seat {fault['player']}: {fault['cause']}", style="red")
            show(f"    {fault['command']}", *[f"    {line}" for line in (fault["traceback"] or "").splitlines()])
        show(*_more(data["failed"] - len(data["forfeits"])), style="red")


def _or_dash(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def _bar(share: float, width: int) -> str:
    return ("#" * round(share * width)).ljust(width, ".")


def _doubts(level: LevelResult) -> str:
    doubts = [f"the same board as level {level['duplicate_of']}"] if level["duplicate_of"] else []
    if "off-target" in level["flags"]:
        doubts.append(f"wins {level['win_rate']:.0%}, target {level['target']:.0%}")
        doubts += [level["advice"]] if level["advice"] else []
    doubts += [_DOUBTS.get(flag, flag) for flag in level["flags"] if flag not in ("duplicate", "off-target")]
    return "; ".join(doubts)


def _more(number: int) -> list[str]:
    return [f"  and {number:,} more"] if number > 0 else []
