"""A tournament's result, for a spreadsheet or a browser."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import turnloom
from turnloom.front.drawing import templates
from turnloom_sim.files import csv_rows, write_report
from turnloom_sim.frontends.viewer import Viewer
from turnloom_sim.results import Tournament
from turnloom_sim.tournaments.highlights import Highlight, Highlights

_MOST_GAMES = 150


def write_csv(data: Tournament, path: Path) -> None:
    standings: list[Any] = data["bots"]
    ends = {"": "value", "_low": "low", "_high": "high"}
    rows = [
        {
            "bot": bot["bot"],
            **{key + suffix: bot[key][end] for key in ("score", "elo") for suffix, end in ends.items()},
            **{key: bot[key] for key in ("games", "seconds_per_move", "longest_move", "faults", "retries")},
            **({"mixed": bot["mixed"]["value"]} if bot["mixed"] else {}),
            **{f"against {each['bot']}": bot["against"].get(each["bot"], {}).get("value") for each in data["bots"]},
        }
        for bot in standings
    ]
    with csv_rows(path) as write:
        for row in rows:
            write(row)


def write_html(data: Tournament, highlights: Highlights, path: Path) -> None:
    viewer, numbers = Viewer(_MOST_GAMES), dict[str | None, int | None]()

    def links(games: Sequence[Highlight]) -> list[dict[str, Any]]:
        for game in games:
            if (line := game.result.line) and line not in numbers:
                numbers[line] = viewer.add(f"Deal {game.deal}", turnloom.replay(line, max_work=0))
        return [
            {"number": number, "deal": game.deal, "mark": game.mark, "bots": game.result.bots, "seat": game.seat}
            for game in games
            if (number := numbers.get(game.result.line))
        ]

    # The best bots' games come first, as a large field's will not all fit.
    ranked = [each["bot"] for each in data["bots"]]
    faults, losses = links(highlights.faults), {bot: links(highlights.losses[bot]) for bot in ranked}
    pairs = sorted(highlights.widest, key=lambda pair: sum(map(ranked.index, pair)))
    widest = {pair: links(highlights.widest[pair]) for pair in pairs}
    page = templates(__package__).get_template("page.html")
    write_report(path, page.render(data, viewer=viewer, faults=faults, losses=losses, widest=widest))
