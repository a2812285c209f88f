"""Bots for Break the Code. Each sees only its observation."""
