"""Tools for bulk work, shared by the simulator and the plugins. Playing a game imports none of them."""

RARELY = 100_000
"""A threshold for the garbage collector. At its default, collections that free nothing take a fifth of a run."""
