"""The game on a screen: its controls, and its drawings."""
