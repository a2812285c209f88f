"""The `venue` feature: the saved campaign, and with a server the online modes too."""

from pathlib import Path

from eram_tiles.venues.campaign import CampaignVenue
from turnloom import UsageError
from turnloom.front.scenes import Venue
from turnloom.kit.extras import needing


def open_venue(profile: Path | None, server: str | None, name: str | None) -> Venue:
    if server is None:
        if name is not None:
            raise UsageError("--name is for an account, so it needs --server")
        return CampaignVenue(profile)
    with needing("server"):
        from eram_tiles.venues.online import OnlineVenue
    return OnlineVenue(profile, server, name)
