"""Validating a game's levels, which its `Campaign` makes and checks."""
