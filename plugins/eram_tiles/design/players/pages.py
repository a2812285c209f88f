"""A forecast or a playtest as one page of charts. It needs no other file, and no script."""

from collections.abc import Iterable, Mapping, Sequence
from math import ceil, floor, log10
from typing import Any, NamedTuple

from eram_tiles.design.players.population import Economy, Population
from eram_tiles.design.players.tables import basis, blocks_of, flagged, tell_churn, tell_difference, tell_fit
from turnloom import from_data
from turnloom.front.drawing import templates

Rows = Sequence[Mapping[str, Any]]
_MOST_POINTS = 100
"""A line through more levels than this shows the means of neighbours, as it would be a blur."""


class Series(NamedTuple):
    name: str
    style: str
    """A class in `charts.css`."""
    path: str


class Chart:
    """Its paths are in a square of side 100, which the page stretches."""

    def __init__(self, title: str, levels: Sequence[int], highest: float, *, percent: bool = True) -> None:
        self.title, self.series, self._percent = title, list[Series](), percent
        self._first, self._last = min(levels), max(levels)
        step = _round_step(highest / 4)
        self._top = step * max(1, ceil(highest / step - 1e-9))
        self.y_ticks = [(self._y(step * n), self._label(step * n)) for n in range(round(self._top / step) + 1)]
        stride = max(1, round(_round_step((self._last - self._first) / 5)))
        self.x_ticks = [
            (self._x(level), level) for level in range(-(-self._first // stride) * stride, self._last + 1, stride)
        ]

    def line(self, name: str, style: str, rows: Rows, key: str) -> Chart:
        points = [(row["level"], row[key]) for row in rows if row[key] is not None]
        size = -(-len(points) // _MOST_POINTS) or 1
        groups = [points[start : start + size] for start in range(0, len(points), size)]
        means = [[sum(each) / len(group) for each in zip(*group, strict=True)] for group in groups]
        return self._add(
            name, style, [f"{'L' if n else 'M'}{self._x(x)} {self._y(y)}h0" for n, (x, y) in enumerate(means)]
        )

    def spans(self, name: str, style: str, rows: Rows, low: str, high: str) -> Chart:
        """An upright stroke for each level: a dot if its ends are one."""
        shown = [row for row in rows if row[high] is not None]
        return self._add(
            name,
            style,
            [f"M{self._x(row['level'])} {self._y(row[low])}V{self._y(row[high])}" for row in shown],
        )

    def _add(self, name: str, style: str, pieces: Iterable[str]) -> Chart:
        self.series.append(Series(name, style, "".join(pieces)))
        return self

    def _x(self, level: float) -> float:
        return round(100 * (level - self._first + 0.5) / (self._last - self._first + 1), 2)

    def _y(self, value: float) -> float:
        return round(100 - 100 * min(1, value / self._top), 2)

    def _label(self, value: float) -> str:
        return f"{round(100 * value, 3):g}%" if self._percent else f"{round(value, 3):g}"


def forecast_page(result: Mapping[str, Any]) -> str:
    cases = [case for case in (result, result["against"]) if case]
    everything = [row for case in cases for row in case["levels"]]
    levels, charts = [row["level"] for row in everything], []
    for title, key, percent in (
        ("Who reaches each level", "reached", True),
        ("Where players give up after losing, as a share of all who began", "gave_up", True),
        ("Wins at the first try", "first_try", True),
        ("Attempts per win", "attempts", False),
        ("Tools spent per player", "tools_used", False),
        ("Players with no shuffle left", "out_of_shuffles", True),
        ("Players with no undo left", "out_of_undos", True),
        ("Players with no hint left", "out_of_hints", True),
    ):
        highest = max(row[key] or 0 for row in everything)
        chart = Chart(title, levels, 1 if key in ("reached", "first_try") else highest, percent=percent)
        for name, case in zip("AB", cases, strict=False):
            chart.line(name * (len(cases) > 1), name.lower(), case["levels"], key)
        charts.append(chart)
    shown = [
        {
            **case,
            "economy": from_data(case["tools"], Economy),
            "blocks": blocks_of(case["levels"]),
            "churn": tell_churn(case),
        }
        for case in cases
    ]
    compared = result["difference"] and tell_difference(result["difference"])
    return _render(
        "forecast.html", result, charts=charts, cases=shown, compared=compared, smoothed=len(set(levels)) > _MOST_POINTS
    )


def playtest_page(result: Mapping[str, Any]) -> str:
    rows = result["levels"]
    played = [row for row in rows if row["attempts"]]

    def chart(title: str, shown: Rows) -> Chart:
        return (
            Chart(title, [row["level"] for row in shown], 1)
            .spans("predicted, with its 95% interval", "band", shown, "predicted_low", "predicted_high")
            .spans("", "b dot", shown, "predicted", "predicted")
            .spans("", "a interval", played, "low", "high")
            .spans("observed, likewise", "a dot", played, "observed", "observed")
            .spans("flagged", "flag dot", flagged(rows), "observed", "observed")
        )

    near = [row for row in rows if played[0]["level"] <= row["level"] <= played[-1]["level"]]
    charts = [chart("Pass rate of the levels played", near), *[chart("Every level", rows)] * (len(near) < len(rows))]
    return _render("playtest.html", result, charts=charts, flagged=flagged(rows), played=played, fit=tell_fit(result))


def _render(name: str, result: Mapping[str, Any], **more: Any) -> str:
    population = from_data(result["population"], Population)
    page = templates(__package__, "eram_tiles.design.report").get_template(name)
    return page.render(result=result, basis=basis(population), assumptions="".join(population.lines()), **more)


def _round_step(least: float) -> float:
    unit = 10.0 ** floor(log10(least or 1e-3))
    return next(unit * each for each in (1, 2, 2.5, 5, 10) if unit * each >= least * (1 - 1e-9))
