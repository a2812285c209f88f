"""The tools that the campaign gives. The profile hands them out, and the server holds completions to them."""

from eram_tiles.levels.locks import Grants

FIRST_TOOLS = 3
GRANT_EVERY = 5


def earned(cleared: int) -> int:
    """How many of each tool a player has been given, once this many levels are cleared."""
    return Grants(FIRST_TOOLS, GRANT_EVERY).earned(cleared)
