"""What any server here needs: a database, limits, refusals, a log and workers. It knows no game."""
