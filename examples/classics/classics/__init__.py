"""Four games, a module each. Read them in this order: Connect Four, Pig, Goofspiel, Leduc poker."""
