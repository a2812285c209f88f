"""The `sim` command: it plays, validates and verifies any game through the core, and names none."""
