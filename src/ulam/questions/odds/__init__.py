"""The odds of one game."""
