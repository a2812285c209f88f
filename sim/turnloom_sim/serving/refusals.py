"""How a server says no."""

from typing import Any

from pydantic import BaseModel

from turnloom import TurnloomError


class Refusal(TurnloomError):
    """The server says no. `reason` is a word for programs, and `wait` the seconds after which to try again."""

    def __init__(self, status: int, reason: str, detail: str, wait: float | None = None) -> None:
        super().__init__(status, reason, detail, wait)
        self.status, self.reason, self.detail, self.wait = status, reason, detail, wait

    def __str__(self) -> str:
        return f"{self.detail} [{self.reason}]"


class Problem(BaseModel):
    reason: str
    detail: str


REFUSALS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "A refusal. After a 429, try again in `Retry-After` seconds."},
    503: {"model": Problem, "description": "The database failed. Try again in `Retry-After` seconds."},
}
"""What any route may answer, for the OpenAPI description."""
