"""The tools that the campaign gives. The profile hands them out, and the server holds completions to them."""

FIRST_TOOLS = 3
GRANT_EVERY = 5


def earned(cleared: int) -> int:
    """How many of each tool a player has been given, once this many levels are cleared."""
    return FIRST_TOOLS + cleared // GRANT_EVERY
