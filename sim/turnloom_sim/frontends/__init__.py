"""People at play. A `LocalVenue` or a game's own venue says what to show; `terminal` and `web` show it."""
