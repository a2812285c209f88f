"""What a search returns."""

UNKNOWN, WIN, LOSS = range(3)
