"""What the terminal and the pages both say of a forecast or a playtest."""

from collections.abc import Mapping, Sequence
from typing import Any

from eram_tiles.design.players.population import Population

Rows = Sequence[Mapping[str, Any]]
_BLOCKS = 10
_WORST = 5


def basis(population: Population) -> str:
    if not population.fitted_to:
        return "This is a model's forecast, not a measurement: its players are fitted to no real ones."
    return f"This is a model's forecast, with its players fitted to {population.fitted_to:,} logged attempts."


def blocks_of(levels: Rows) -> list[dict[str, str]]:
    """Neighbouring levels together, as text. Each mean is over the players who were there."""
    size = -(-len(levels) // _BLOCKS)
    return [_block(levels[start : start + size]) for start in range(0, len(levels), size)]


def worst_levels(levels: Rows) -> list[Mapping[str, Any]]:
    """Those at which most players give up."""
    return sorted([row for row in levels if row["gave_up"]], key=lambda row: -row["gave_up"])[:_WORST]


def flagged(levels: Rows) -> list[Mapping[str, Any]]:
    return [row for row in levels if row["flags"]]


def _block(rows: Rows) -> dict[str, str]:
    def mean(key: str, form: str) -> str:
        known = [row for row in rows if row[key] is not None]
        weight = sum(row["reached"] for row in known)
        return format(sum(row[key] * row["reached"] for row in known) / weight, form) if weight else "-"

    return {
        "Levels": f"{rows[0]['level']}-{rows[-1]['level']}" if rows[1:] else str(rows[0]["level"]),
        "Reach": f"{rows[0]['reached']:.1%}",
        "Quit": f"{sum(row['quit'] for row in rows):.1%}",
        "First try": mean("first_try", ".0%"),
        "Attempts": mean("attempts", ".2f"),
        "Tools used": mean("tools_used", ".2f"),
        "No shuffle": mean("out_of_shuffles", ".0%"),
    }
