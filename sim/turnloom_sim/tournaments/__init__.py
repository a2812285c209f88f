"""Ranking bots, with the deal as the unit of evidence."""
