"""What the server and its clients say to each other. The OpenAPI document is made from these."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from turnloom import Advice, HostedGame, to_data

MAX_WAIT = 25
MOVES_IN_A_PAGE = 500
_MOVES_SAMPLED = 16


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class NewGame(_Request):
    options: dict[str, Any] = Field(default_factory=dict, description="As `sim games` lists them.")
    seats: list[str] = Field(
        default_factory=list,
        max_length=64,
        description="`human` or a bot's name for each seat. Those left out get `best`; with none, all are people.",
    )
    seconds: float | None = Field(default=None, description="Each person's time for the game. Default: no clock.")
    increment: float = Field(default_factory=float, description="Seconds added after each move.")


class NewMove(_Request):
    number: int = Field(ge=0, description="The observation's `turn.number`, so that sending twice is harmless.")
    move: str = Field(max_length=200, description="In the game's notation.")


class GameInfo(BaseModel):
    name: str
    title: str
    bots: list[str]


class Invitation(BaseModel):
    seat: int | None = Field(description="Null for spectators.")
    token: str = Field(description="Secret. Send it as a bearer token.")
    url: str = Field(description="Secret. The page on which this seat plays.")


class CreatedGame(BaseModel):
    """The links are shown only here."""

    seats: list[Invitation] = Field(description="One for each person.")
    spectators: Invitation


class Forfeit(BaseModel):
    player: int
    cause: str


class Departure(Forfeit):
    number: int = Field(description="How many moves had been made.")


class Hint(BaseModel):
    verdict: Literal["win", "loss", "unknown"]
    move: str | None
    undos: int | None


class Moves(BaseModel):
    moves: list[str]
    move_count: int


class View[T](BaseModel):
    """A game as one link may know it."""

    version: int = Field(description="Rises with each change. Give it as `after` to wait for the next.")
    seat: int | None
    seats: list[str]
    observation: T
    settled: int = Field(description="So many steps of the history will never change. Give it as `since`.")
    moves: list[str] = Field(description=f"This seat's legal moves; or, of over {MOVES_IN_A_PAGE}, the first few.")
    move_count: int
    seconds_left: list[float] | None = Field(description="By seat.")
    forfeit: Forfeit | None
    departures: list[Departure] = Field(description="Those who left, and whose seats bots have taken.")
    advice: Hint | None = Field(description="After a `hint` move.")


def view_of(hosted: HostedGame, seat: int | None, advice: Advice | None, since: int = 0) -> dict[str, Any]:
    """Return a `View` as plain data, with the history from step `since`. The model would cost more than the move."""
    view = hosted.observe(seat)
    return {
        "version": hosted.version,
        "seat": seat,
        "seats": hosted.seats,
        "observation": _data_since(view, since),
        "settled": getattr(view, "settled_history_length", 0),
        **moves_of(view, 0, MOVES_IN_A_PAGE if len(view.actions) <= MOVES_IN_A_PAGE else _MOVES_SAMPLED),
        "seconds_left": hosted.seconds_left(),
        "forfeit": hosted.forfeit and {"player": hosted.forfeit.player, "cause": hosted.forfeit.cause},
        "departures": [to_data(each) for each in hosted.departures],
        "advice": advice and to_data(advice),
    }


def _data_since(view: Any, step: int) -> Any:
    if step and view.turn and hasattr(view, "settled_history_length"):
        return to_data(view.with_history_from(step))
    data = to_data(view)
    return data | {"history": data["history"][step:]} if step and "history" in data else data


def moves_of(view: Any, start: int, most: int) -> dict[str, Any]:
    actions, count = view.actions, len(view.actions)
    return {"moves": [str(actions[index]) for index in range(start, min(count, start + most))], "move_count": count}
