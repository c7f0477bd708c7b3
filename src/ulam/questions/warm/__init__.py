"""Compiling ahead of need, in other processes."""
