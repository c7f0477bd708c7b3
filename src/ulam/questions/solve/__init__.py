"""One deal: its solution, a hint, and play by hand."""
