"""The search of games like Shamrocks, whose piles have a limit and are never filled once empty."""
