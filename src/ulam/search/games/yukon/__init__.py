"""The search for Yukon: one deck, no stock, and any face-up card moves with its load."""
