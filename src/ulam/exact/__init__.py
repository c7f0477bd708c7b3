"""Exact counts, one method to a file. They count in integers and never import Numba."""
