"""Finding good guesses, for Master and the duel. Here a row is a number: its text, read as hexadecimal."""
