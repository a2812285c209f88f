"""The online service: `messages` between the `server` and its `client`, and what a player's programs do with them."""
