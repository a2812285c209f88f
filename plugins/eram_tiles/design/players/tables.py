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


def tell_churn(case: Mapping[str, Any]) -> list[str]:
    """Say who finishes a forecast's campaign, why the others leave, and which levels are walls."""
    last, bored, gave_up = case["levels"][-1], case["bored"], case["gave_up"]
    lines = [
        f"{last['reached']:.1%} reach level {last['level']}, and {case['finished']:.1%} go on from it "
        f"(95% interval {case['finished_low']:.1%} to {case['finished_high']:.1%})."
    ]
    if not bored + gave_up:
        return lines
    causes = sorted([(bored, "leave from boredom, after an easy win"), (gave_up, "give up after losing")], reverse=True)
    lines.append(
        "Of those who quit, " + ", and ".join(f"{share / (bored + gave_up):.0%} {how}" for share, how in causes) + "."
    )
    walls = sorted([row for row in case["levels"] if row["level"] in case["walls"]], key=lambda row: -row["gave_up"])
    named = ", ".join(
        f"level {row['level']} {row['id'] or ''}".strip() + f" ({row['gave_up'] / row['reached']:.1%} of those there)"
        for row in sorted(walls[:_WORST], key=lambda row: row["level"])
    )
    more = f", and {len(walls) - _WORST} more" * (len(walls) > _WORST)
    wall = f"Far more give up than on the levels around at {named}{more}."
    return [*lines, wall if walls else "No level stands out from the noise as one where players give up."]


def tell_difference(difference: Mapping[str, float]) -> str:
    value, low, high = (100 * difference[key] for key in ("value", "low", "high"))
    verdict = "B keeps more" if low > 0 else "A keeps more" if high < 0 else "The two may keep as many"
    return f"{verdict}: B finishes {value:+.1f} points from A (95% interval {low:+.1f} to {high:+.1f})."


def tell_fit(result: Mapping[str, Any]) -> list[str]:
    """Say which of a population's values a playtest has decided, and which it has left as they were assumed."""
    fitted, assumed, names = result["population"], result["assumed"], result["fitted"]
    lines = ["Fitted: " + ", ".join(f"{name} {fitted[name]:.3g} (was {assumed[name]:.3g})" for name in names) + "."]
    if left := [f"{name} {assumed[name]:.3g}" for name in ("tool_use", "persistence", "boredom") if name not in names]:
        lines.append(f"Left as assumed, as the logs do not decide: {', '.join(left)}.")
    return lines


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
        "Gave up": f"{sum(row['gave_up'] for row in rows):.1%}",
        "Bored": f"{sum(row['bored'] for row in rows):.1%}",
        "First try": mean("first_try", ".0%"),
        "Attempts": mean("attempts", ".2f"),
        "Tools": mean("tools_used", ".2f"),
        "No shuffle": mean("out_of_shuffles", ".0%"),
    }
