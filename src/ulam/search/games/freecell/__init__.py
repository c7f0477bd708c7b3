"""Quick, short wins for games with cells and every card in sight."""
