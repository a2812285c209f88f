"""A tournament's result, for a spreadsheet or a browser."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import turnloom
from turnloom.front.drawing import templates
from turnloom_sim.files import csv_rows, write_report
from turnloom_sim.frontends.viewer import Viewer
from turnloom_sim.results import Tournament


def write_csv(data: Tournament, path: Path) -> None:
    standings: list[Any] = data["bots"]
    ends = {"": "value", "_low": "low", "_high": "high"}
    rows = [
        {
            "bot": bot["bot"],
            **{key + suffix: bot[key][end] for key in ("score", "elo") for suffix, end in ends.items()},
            **{key: bot[key] for key in ("games", "seconds_per_move", "longest_move", "faults")},
            **{f"against {each['bot']}": bot["against"].get(each["bot"], {}).get("value") for each in data["bots"]},
        }
        for bot in standings
    ]
    with csv_rows(path) as write:
        for row in rows:
            write(row)


def write_html(data: Tournament, samples: Sequence[str], path: Path) -> None:
    viewer = Viewer()
    for result in (turnloom.replay(line, max_work=0) for line in samples):
        assert result.record and result.record.run
        viewer.add(f"Game {len(viewer.games) + 1}, deal {result.record.run.index}", result)
    page = templates(__package__).get_template("page.html").render(data, viewer=viewer)
    write_report(path, page)
