"""Games in steps: users' functions with choices, and how well they can be played."""
