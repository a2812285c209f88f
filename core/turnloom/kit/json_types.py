"""The shape of an observation's JSON, from which a server's OpenAPI document is made."""

from typing import Any, NotRequired

from typing_extensions import TypedDict  # before Python 3.12, Pydantic takes no other

from turnloom.data import to_data
from turnloom.engine import Game as EngineGame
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
    kinds = {key: _type_of(seen[key]) for key in fields if key in seen}
    kinds = {key: kind if key in public else NotRequired[kind] for key, kind in kinds.items()}
    name = f"{game.name.title().replace('_', '')}Observation"
    return TypedDict(name, {**ObservationData.__annotations__, **kinds})  # type: ignore[operator]


def _type_of(value: Any) -> Any:
    return list[_type_of(value[0] if value else 0)] if isinstance(value, list) else type(value)  # type: ignore[misc]
