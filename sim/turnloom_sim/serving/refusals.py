"""How a server says no."""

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
