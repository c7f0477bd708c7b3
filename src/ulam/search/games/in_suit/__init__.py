"""One deck with no stock, whose cards are built in suit, one at a time."""
