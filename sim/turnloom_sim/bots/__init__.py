"""Seating bots: in this process, in one of their own, or as any program."""
