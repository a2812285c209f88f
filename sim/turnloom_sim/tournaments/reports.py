"""A tournament's result, for a terminal, a spreadsheet or a browser."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import turnloom
from turnloom.errors import printable
from turnloom.front.drawing import templates
from turnloom_sim.output import count, show, table, write_report, writing
from turnloom_sim.viewer import Viewer

Data = dict[str, Any]


def show_standings(data: Data) -> None:
    standings = table("", "Bot", "Score", "95% interval", "Elo", "95% interval ", "ms/move", "Faults", right="Score")
    cross = table("", "Share against", *[str(place) for place in range(1, len(data["bots"]) + 1)], right="1")
    for column in standings.columns[2:]:
        column.no_wrap = True
    for place, bot in enumerate(data["bots"], 1):
        name, score, elo, think = printable(bot["bot"]), bot["score"], bot["elo"], bot["seconds_per_move"]
        standings.add_row(
            str(place), name, f"{score['value']:.3f}", f"{score['low']:.3f} to {score['high']:.3f}",
            f"{elo['value']:+.0f}", f"{elo['low']:+.0f} to {elo['high']:+.0f}",
            "-" if think is None else f"{1000 * think:.2f}", str(bot["faults"] or ""),
        )  # fmt: skip
        shares = [bot["against"].get(rival["bot"]) for rival in data["bots"]]
        cross.add_row(str(place), name, *[f"{share['value']:.1%}" if share else "" for share in shares])
    show(data["title"], "", style="bold")
    show(standings, "", cross, "", f"{count(data['games'], 'game')} on {count(data['deals'], 'deal')}.")


def write_csv(data: Data, path: Path) -> None:
    ends = {"": "value", "_low": "low", "_high": "high"}
    rows = [
        {
            "bot": _as_text(bot["bot"]),
            **{key + suffix: bot[key][end] for key in ("score", "elo") for suffix, end in ends.items()},
            **{key: bot[key] for key in ("games", "seconds_per_move", "longest_move", "faults")},
            **{f"against {each['bot']}": bot["against"].get(each["bot"], {}).get("value") for each in data["bots"]},
        }
        for bot in data["bots"]
    ]
    with writing(path), path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def _as_text(name: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name


def write_html(data: Data, samples: Sequence[str], path: Path) -> None:
    viewer = Viewer()
    for result in map(turnloom.replay, samples):
        assert result.record and result.record.run
        viewer.add(f"Game {len(viewer.games) + 1}, deal {result.record.run.index}", result)
    page = templates(__package__).get_template("page.html").render(data, viewer=viewer)
    write_report(path, page)
