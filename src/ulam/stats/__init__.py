"""Intervals and tests, from counts alone."""
