"""Shuffles, layouts, and other programs' deal numbers and files."""
