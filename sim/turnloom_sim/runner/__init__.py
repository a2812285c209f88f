"""Playing many games: `planning` turns settings into a `schedule`, and `playing` has the `referee` play it."""
