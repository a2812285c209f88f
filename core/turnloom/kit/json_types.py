"""The shape of an observation's JSON, from which a server's OpenAPI document is made."""

from typing import Any, NotRequired, TypedDict

from turnloom.data import to_data
from turnloom.engine import Game as EngineGame
from turnloom.engine.arrays import is_enum
from turnloom.engine.fields import Field
from turnloom.kit.features import OBSERVATION_DATA
from turnloom.protocols import Game


class Turn(TypedDict):
    player: int
    number: int


class Outcome(TypedDict):
    winners: list[int]
    scores: list[float]
    payoffs: list[float]
    reason: str


class Step(TypedDict):
    player: int
    move: str
    result: dict[str, Any]


class ObservationData(TypedDict):
    player: int | None
    turn: Turn | None
    outcome: Outcome | None
    options: dict[str, Any]
    history: list[Step]


def observation_type(game: Game) -> Any:
    """The game's own; or for a game on the engine, one made from its fields."""
    if (own := OBSERVATION_DATA.find(game.name)) or not isinstance(game, EngineGame):
        return own or dict[str, Any]
    state, fields = game.start(0), game.position_type.schema.own
    seen, public = to_data(state.observe(0)), to_data(state.observe(None))
    if seen.keys() - fields != ObservationData.__annotations__.keys():
        return dict[str, Any]
    kinds = {key: _type_of(seen[key], field) for key, field in fields.items() if key in seen}
    kinds = {key: kind if key in public else NotRequired[kind] for key, kind in kinds.items()}
    name = f"{game.name.title().replace('_', '')}Observation"
    return TypedDict(name, {**ObservationData.__annotations__, **kinds})  # type: ignore[operator]


def _type_of(value: Any, field: Field) -> Any:
    """Return the type of a field's JSON, of which `value` is an example."""
    kind: Any = str if is_enum(field.kind) else bool if field.kind is bool else int
    if field.seen_by or is_enum(field.kind):  # a card may be unknown, and an enum's field may hold any number
        kind = kind | None if field.seen_by else kind | int | None
    elif field.kind is int:  # a game's own observation may give it another form
        return _type_like(value)
    for _ in field.shape:
        kind = list[kind]
    return kind


def _type_like(value: Any) -> Any:
    return list[_type_like(value[0] if value else 0)] if isinstance(value, list) else type(value)  # type: ignore[misc]
