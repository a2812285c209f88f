"""What the server and its clients say to each other. The OpenAPI document is made from these."""

import hashlib
import hmac
import unicodedata
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from eram_tiles.online.settings import Mode
from eram_tiles.options import MAX_LEVEL
from turnloom.errors import JOINERS
from turnloom_sim.serving.refusals import Problem as Problem
from turnloom_sim.serving.refusals import Refusal as Refusal

ID = "[0-9a-f]{16}"
MAX_NAME = 40
MAX_TIMER = 3600
MAX_WAIT = 25
_BLANK = "\u115f\u1160\u2800\u3164\uffa0"  # letters and symbols that show nothing


def _tidy(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    kinds = [unicodedata.category(c) for c in name if c not in JOINERS + _BLANK]
    if not 0 < len(name) <= MAX_NAME or not any(kind[0] in "LNS" for kind in kinds):
        raise ValueError(f"it must have 1 to {MAX_NAME} characters, with a letter, digit or symbol among them")
    if not {"Cc", "Cf", "Cs"}.isdisjoint(kinds):
        raise ValueError("it must not hold control characters")
    return name


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class NewPlayer(_Request):
    name: Annotated[str, Field(max_length=10 * MAX_NAME, examples=["Ἀριάδνη"]), AfterValidator(_tidy)]


class Challenge(_Request):
    player: str = Field(pattern=f"^{ID}$")
    nonce: str = Field(pattern="^[0-9a-f]{32}$")


class Privacy(_Request):
    hidden: bool = Field(description="Stay out of the top 20.")


class NewRoom(_Request):
    level: int | None = Field(default=None, ge=1, le=MAX_LEVEL, description="The kind of board. Default: as in races.")
    timer: int | None = Field(
        default=MAX_TIMER, ge=0, le=MAX_TIMER, description="Seconds, from when the guest joins. 0 or null is no timer."
    )


class RoomCode(_Request):
    code: str = Field(max_length=40)


class NewMove(_Request):
    number: int = Field(ge=0, description="How many moves you have made before it, so that sending twice is harmless.")
    move: str = Field(max_length=40, examples=["match 3 7"])


class Service(BaseModel):
    open: list[Mode]


class Person(BaseModel):
    id: str
    name: str


class Proof(BaseModel):
    proof: str


class Registration(Person):
    token: str


class PackProgress(BaseModel):
    name: str
    confirmed: list[str] = Field(description="The levels' ids.")


class Me(Person):
    confirmed_level: int
    hidden: bool
    blocked: list[Person]
    wins: list[str] = Field(description="The latest races and rooms won. Each earns one XP intent.")
    match: str | None = Field(description="The race or room that you are in.")
    pack: PackProgress | None = Field(default=None, description="If the server has one.")


class Confirmation(BaseModel):
    confirmed_level: int


class Ranked(Person):
    rank: int
    level: int


class Rival(BaseModel):
    """Not the moves, which would show faces that you have yet to see."""

    id: str | None = Field(description="Null once the account is deleted, as is the name.")
    name: str | None
    status: str
    left: int


class BoardMessage(BaseModel):
    observation: dict[str, Any]
    seen: list[list[str | None]] = Field(description="Per tile, the face seen: before each standing shuffle, and now.")
    advice: dict[str, Any] | None = Field(description="After a `hint`.")


class Match(BaseModel):
    """A race or a room, as one of its players may know it."""

    id: str
    kind: Literal["race", "room"]
    version: int = Field(description="Rises with each change. Give it as `after` to wait for the next.")
    phase: Literal["waiting", "playing", "over"]
    code: str | None
    seconds_left: float
    timed: bool = Field(default=True, description="False in a room with no timer, which is closed after a week.")
    status: Literal["playing", "cleared", "lost", "withdrawn"]
    rival: Rival | None
    winner: Literal["you", "rival"] | None
    reason: Literal["cleared", "time-out", "both-out", "no-opponent", "cancelled"] | None
    board: BoardMessage | None = Field(description="Null until both have come.")


def token_hash(token: str) -> str:
    """What the server keeps. A token is 256 random bits, so it needs neither salt nor a slow hash."""
    return hashlib.sha256(token.encode()).hexdigest()


def proof_of(hashed_token: str, nonce: str) -> str:
    """Shows that a server holds an account, without either side sending its token."""
    return hmac.new(hashed_token.encode(), nonce.encode(), "sha256").hexdigest()


def xp_source(kind: str, match: str) -> str:
    """The server and the profile name a win alike, so that it counts once."""
    return f"{kind} {match}"
