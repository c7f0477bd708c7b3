"""The counts of a run, in memory or in a file."""
