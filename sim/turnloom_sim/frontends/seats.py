"""Who sits where, and the choices that a new game offers."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal, get_args, get_origin

import attrs

from turnloom import Game, UsageError, default_bot, load
from turnloom.agents import read_bot_name
from turnloom.errors import printable
from turnloom.front.hosting import HUMAN
from turnloom.front.opponents import can_make
from turnloom.front.scenes import Field
from turnloom.front.words import format_value
from turnloom.portable import has_numba
from turnloom.records import options_of
from turnloom.registry import registry

OPPONENTS = "opponents"
_FEW = 6


def seat_all(game: Game, bots: Sequence[str]) -> tuple[str, ...]:
    """A name for every seat; or one name, for all the seats after the first person's."""
    names = [HUMAN if bot.strip().lower() == HUMAN else bot for bot in bots]
    if len(names) == game.players:
        return tuple(names)
    if len(names) > 1:
        raise UsageError(f"{game.name} has {game.players} seat(s), but {len(names)} are named")
    return (HUMAN, *[names[0] if names else default_bot(game) for _ in range(game.players - 1)])


def seats_of_log(game: Game, agents: Sequence[str] | None, bots: Sequence[str]) -> Sequence[str]:
    """One name replaces the log's bots, and leaves the people in their seats."""
    if len(bots) == 1 and agents:
        return [name if name == HUMAN else bots[0] for name in agents]
    for name in () if bots else agents or ():
        # A log is data, so it must not choose code to run.
        if name != HUMAN and (":" in name or read_bot_name(name)[0].lower() not in registry().bots(game.name)):
            raise UsageError(f"the log names the bot {printable(name)}: to play it again, give it with --bot")
    return bots or agents or ()


def chosen_options(game: Game) -> dict[str, Any]:
    """Only those that do not follow from the ones before, so that a change of level still changes the rest."""
    chosen: dict[str, Any] = {}
    for key, value in options_of(game).items():
        with suppress(UsageError):
            if options_of(load(game.name, **chosen)).get(key) == value:
                continue
        chosen[key] = value
    return chosen


def rival_of(seats: Sequence[str]) -> str:
    return next((name for name in seats if name != HUMAN), HUMAN)


def option_fields(game: Game) -> list[Field]:
    """The options that have few values."""
    return [
        Field(
            option.name,
            option.name.replace("_", " ").capitalize(),
            format_value(getattr(game.options, option.name)),
            few,
        )
        for option in attrs.fields(attrs.resolve_types(game.options_type))
        if (few := list(map(format_value, _few_values(option))))
    ]


def new_game_fields(game: Game, seats: Sequence[str]) -> list[Field]:
    fields = option_fields(game)
    if game.players > 1:
        rival = rival_of(seats)
        bots = ["best", *sorted(registry().bots(game.name))]
        names = dict.fromkeys([*[bot for bot in bots if has_numba() or can_make(game, bot)], rival, HUMAN])
        fields.append(Field(OPPONENTS, "Against", rival, list(names)))
    return fields


def changed(fields: Sequence[Field], given: Mapping[str, str]) -> dict[str, str]:
    choices = {field.name: given.get(field.name, field.value).strip() for field in fields}
    for field in fields:
        if choices[field.name] not in field.choices:
            raise UsageError(f"{field.name} must be one of {', '.join(field.choices)}")
    return {field.name: choices[field.name] for field in fields if choices[field.name] != field.value}


def _few_values(option: attrs.Attribute[Any]) -> Sequence[object]:
    if get_origin(option.type) is Literal:
        return get_args(option.type)
    values = (False, True) if option.type is bool else option.metadata.get("within") or ()
    return values if len(values) <= _FEW else ()
