"""People at play. A `Table` or a game's own venue says what to show; `terminal` and `web` show it, and name no game."""
