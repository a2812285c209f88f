"""The type of an observation's JSON."""

from typing import TypedDict

from turnloom.kit.json_types import ObservationData


class EramTile(TypedDict):
    number: int
    x: int
    y: int
    z: int
    face: str | None
    down: bool
    free: bool


class EramTools(TypedDict):
    undos: int
    hints: int
    shuffles: int


class EramObservation(ObservationData):
    tiles: list[EramTile]
    left: int
    tray: list[str]
    last_slot: bool
    tools: EramTools
