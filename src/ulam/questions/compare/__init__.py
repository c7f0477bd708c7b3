"""The odds of several games, side by side."""
