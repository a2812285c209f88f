"""Boards: where the tiles lie, their faces, and dealing faces so that a board can be won."""
