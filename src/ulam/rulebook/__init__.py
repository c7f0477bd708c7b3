"""The compiled twin of the referee of games with piles. It reads the same table, as a record."""
