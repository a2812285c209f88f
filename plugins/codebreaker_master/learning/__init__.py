"""The game as arrays, for reinforcement learning."""
