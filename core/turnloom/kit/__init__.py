"""Tools for bulk work, shared by the simulator and the plugins. Playing a game imports none of them."""
