"""The search for games with Klondike's rules. docs/klondike.md argues for each pruning rule."""
