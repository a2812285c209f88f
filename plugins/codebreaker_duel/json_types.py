"""The type of an observation's JSON."""

from turnloom.kit.json_types import ObservationData


class DuelObservation(ObservationData):
    maker: int
    code: str | None
    holes: list[int]
