"""Wins in games like Josephine, from a beam that only counts the cards that are free to move."""
