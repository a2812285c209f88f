"""ERAM's bots. Each sees only its observation."""
