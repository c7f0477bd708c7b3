"""A search for Canfield, whose piles are always built runs."""
