"""Solvers for games with choices. They say `unwinnable` only after a complete search."""
