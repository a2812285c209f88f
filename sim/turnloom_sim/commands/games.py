"""`sim games`: what is installed."""

from typing import Any, Literal, get_args, get_origin

import attrs

from turnloom import Game, to_data
from turnloom.kit.contracts.offers import faults_of_offers
from turnloom.registry import registry
from turnloom_sim.commands.options import Json
from turnloom_sim.commands.printing import print_json, show, table


def games(json: Json = False) -> None:
    """List the games with their options and bots, and any mistake in a plugin."""
    found = [_describe(game) for game in registry().games().values()]
    failures = registry().failures.copy()
    mistakes = {game["name"]: game["faults"] for game in found if game["faults"]}
    if json:
        print_json({"games": found, "broken": [{"plugin": name, "cause": failures[name]} for name in failures]})
        return
    for game in found:
        options = table("Option", "Default", "Values", "Meaning")
        for option in game["options"]:
            default = "" if option["default"] is None else str(option["default"])
            options.add_row(option["name"], default, option["values"], option["about"])
        show(f"{game['name']}  {game['title']}", style="bold")
        show(f"Bots: {', '.join(game['bots'])}", "", *([options, ""] if game["options"] else []))
    show(*[f"The plugin {name} failed to load: {cause}" for name, cause in failures.items()], style="red")
    show(*[f"{name}: {fault}" for name, faults in mistakes.items() for fault in faults], style="red")


def _describe(game: type[Game]) -> dict[str, Any]:
    defaults = game.options_type()
    options = [
        {
            "name": field.name,
            "default": to_data(getattr(defaults, field.name)),
            "values": _values(field),
            "about": field.metadata.get("about", ""),
        }
        for field in attrs.fields(attrs.resolve_types(game.options_type))
    ]
    offers = {"bots": sorted(registry().bots(game.name)), "features": sorted(registry().features(game.name))}
    about = {"name": game.name, "title": game.title, "rules": game.rules}
    return {**about, "options": options, **offers, "faults": faults_of_offers(game.name)}


def _values(field: attrs.Attribute[Any]) -> str:
    if within := field.metadata.get("within"):
        return f"{within[0]:,} to {within[-1]:,}"
    if get_origin(field.type) is Literal:
        return ", ".join(map(str, get_args(field.type)))
    return "true, false" if field.type is bool else ""
