"""The type of an observation's JSON."""

from turnloom.kit.json_types import ObservationData


class BtcObservation(ObservationData):
    tiles: list[str]
    cards: list[str]
    eliminated: list[int]
    final_round: bool
    rematches: int
