"""What the functions of `api` return, and what the commands print with `--json`. All of it is plain JSON data."""

from typing import Any, Literal, TypedDict


class Fault(TypedDict):
    """A forfeited game."""

    game: int
    """Its deal's index in the run."""
    player: int
    bot: str
    cause: str
    command: str
    """Plays just that game again."""
    traceback: str | None
    """Only in the first fault of its kind."""


class Totals(TypedDict):
    title: str
    game: str
    seed: int
    games: int
    moves: int
    longest: int
    failed: int
    """Forfeits, or invalid boards."""


class PlayTotals(Totals):
    reasons: dict[str, int]
    forfeits: list[Fault]
    """The first ten, and the first of up to ten further kinds."""
    endless: int
    """The number of games that ended level, as they had no end within the move limit."""
    fallbacks: int
    """The number of games that the compiled loop gave up, and plain Python then played with no fault."""


class SeatResult(TypedDict):
    bot: str
    wins: int
    payoff: float
    retries: int
    score: float | None
    score_error: float | None
    scores: dict[str, int]
    """How often each came up."""


class RunResult(PlayTotals):
    seats: list[SeatResult]
    levels: list[dict[str, Any]]
    """Each one's `level`, `id`, `games`, `wins`, `win_rate` with its `low` and `high`, `moves` and `failed`."""


class Block(TypedDict):
    """Neighbouring levels: their counts, and their means."""

    first: int
    last: int
    levels: int
    failed: int
    flagged: int
    facts: dict[str, float | None]
    win_rate: float | None
    target: float | None
    spread: dict[str, list[float | None]]
    """By kind of player: without tools, and with them."""


LevelResult = dict[str, Any]
"""A `LevelReport` as data. Beside the keys that all games have are the game's own facts, such as `tiles`."""


class LevelSummary(TypedDict):
    """A run of any length, in the space of one screen."""

    blocks: list[Block]
    templates: int
    players: list[str]
    """Whose the win rates are, where the designer has chosen."""
    flags: dict[str, int]
    needs: dict[str, int]
    """How many levels need each option."""
    invalid: list[LevelResult]
    flagged: list[LevelResult]
    """These two hold the first few."""


class Validation(Totals):
    playouts: int
    tolerance: float
    summary: LevelSummary
    levels: list[LevelResult]


class Failure(TypedDict):
    """A record that is malformed or untrue."""

    file: str
    line: int
    move: int | None
    reason: str
    detail: str


class Verification(TypedDict):
    games: int
    moves: int
    """Of the true records."""
    failed: int
    failures: list[Failure]


class Dataset(TypedDict):
    games: int
    rows: int
    unfinished: int
    """Games left out, as they have no payoffs."""
    failed: int
    failures: list[Failure]


class Estimate(TypedDict):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


class Standing(TypedDict):
    bot: str
    score: Estimate
    elo: Estimate
    mixed: Estimate | None
    """The mean payoff at tables of three or more different bots."""
    against: dict[str, Estimate]
    games: int
    seconds_per_move: float | None
    longest_move: float | None
    faults: int
    retries: int


class Tournament(PlayTotals):
    openings: int
    deals: int
    bots: list[Standing]
    """The best first."""


Verdict = Literal["better", "not-better", "undecided"]


class Comparison(PlayTotals):
    openings: int
    retries: dict[str, int]
    a: str
    b: str
    verdict: Verdict
    deals: int
    share: float
    model: Literal["normalised", "logistic"]
    """The kind of Elo that `elo0` and `elo1` are in."""
    elo0: float
    elo1: float
    error: float
    ratio: float
    bound: float
