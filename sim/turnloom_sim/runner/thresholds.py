"""What `--engine auto` and `jobs="auto"` choose. Each threshold is about where the start-up cost is repaid."""

COMPILE_FROM_GAMES = 300
COMPILE_FROM_MEGABYTES = 1
WORKERS_FROM_MEGABYTES = 30
WORKERS_FROM_PLAYOUTS = 300_000
"""Start workers only above this many playouts: below it, loading Numba in each costs more than it saves."""
PLAYOUTS_PER_CHECK = 30
"""Dealing and checking a level takes as long as this many playouts."""
PLAYOUTS_PER_SPREAD = 30
"""One playout by each kind of player, with tools and without, takes as long as this many."""
