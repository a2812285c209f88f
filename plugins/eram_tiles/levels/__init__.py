"""The levels: their shapes, their difficulty curve, and how they are checked."""
