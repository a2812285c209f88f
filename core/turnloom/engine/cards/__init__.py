"""Cards and piles: what the rules do with them, what each seat knows of them, and samples that fit that knowledge."""

from turnloom.engine.cards.decks import Card, Cards, Rank, Suit

__all__ = ["Card", "Cards", "Rank", "Suit"]
