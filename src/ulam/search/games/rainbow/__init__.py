"""The search of games like Rainbow: a few runs built in any suit, and one pass of the stock."""
