"""Eight games. Read them in this order: Pig, Connect Four, Gomoku, Othello, Goofspiel, Leduc, Hearts, Hanabi."""
