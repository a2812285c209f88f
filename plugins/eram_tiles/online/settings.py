"""What the operator decides. It imports no server library, so that `sim eram serve --help` needs none."""

from typing import Literal

from attrs import frozen

Mode = Literal["race", "rooms", "top"]


@frozen(kw_only=True)
class Settings:
    database: str = ""
    lock: str = ""
    """The path of a pack's lock, if one is served."""
    open: tuple[Mode, ...] = ()
    origins: tuple[str, ...] = ()
    race_level: int = 40
    undos: int = 2
    hints: int = 0
    shuffles: int = 0
    pace: float = 0.4
    """Seconds a tile: about a minute for a full board."""
    allowance: float = 20
    """Minutes of earlier offline play at that pace."""
    rate: int = 1200
    """Requests a minute from one account, and registrations an hour from one address."""
