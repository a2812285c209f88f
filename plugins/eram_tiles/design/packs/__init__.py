"""A designer's own campaign: its file, the levels that it asks for, its lock, and how two versions differ."""
