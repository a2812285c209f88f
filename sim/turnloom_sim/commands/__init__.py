"""One module to a command: its options, and what it prints."""
