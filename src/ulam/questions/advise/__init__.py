"""The best move for a player who can't see every card."""
