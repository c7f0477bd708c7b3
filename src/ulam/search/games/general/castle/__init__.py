"""The search of open games like Beleaguered Castle, for deals that the general one finds hard."""
