"""Groups of piles: their keys, and the table to which every game with piles is lowered."""
