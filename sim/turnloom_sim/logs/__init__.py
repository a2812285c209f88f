"""Log files: writing and resuming a run's, keeping the games played by hand, and verifying any."""
