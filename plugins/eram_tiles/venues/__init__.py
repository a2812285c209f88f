"""The `venue` feature: the saved campaign, and with a server the online modes too."""

from pathlib import Path

from eram_tiles.levels.locks import read_lock
from eram_tiles.venues.campaign import CampaignVenue
from turnloom import UsageError
from turnloom.front.scenes import Venue
from turnloom.kit.extras import needing


def open_venue(profile: Path | None, server: str | None, name: str | None, pack: Path | None = None) -> Venue:
    lock = None
    if pack and pack.suffix.lower() == ".lock":
        lock = read_lock(pack)
    elif pack:
        from eram_tiles.design.packs.reading import read_pack  # a player of the built-in levels needs none of it

        lock = read_pack(pack).shipped()
    if server is None:
        if name is not None:
            raise UsageError("--name is for an account, so it needs --server")
        return CampaignVenue(profile, lock)
    with needing("server"):
        from eram_tiles.venues.online import OnlineVenue
    return OnlineVenue(profile, server, name, lock)
