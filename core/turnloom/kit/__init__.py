"""For authors: the contracts, and the protocols of the features that bots, assistants and learning need."""
