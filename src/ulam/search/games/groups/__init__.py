"""The searches of any game with piles. They make their moves by the rulebook."""
