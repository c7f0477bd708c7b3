"""The plain-Python judge of what is legal. Every engine is tested against it."""
