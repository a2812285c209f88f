"""A player's progress through the campaign, saved on their own machine."""

from eram_tiles.progress.database import ProfileError
from eram_tiles.progress.outbox import Account, Outbox
from eram_tiles.progress.pack_profile import PackProfile
from eram_tiles.progress.profile import BoardChanged, Profile, Reward, Saved

__all__ = ["Account", "BoardChanged", "Outbox", "PackProfile", "Profile", "ProfileError", "Reward", "Saved"]
