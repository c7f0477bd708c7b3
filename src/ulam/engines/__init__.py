"""From deal numbers to outcomes, by whichever engine covers the question."""
