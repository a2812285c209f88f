"""One module to a command. It parses its options, calls `api` or the core, and prints."""
