"""Players who choose their moves from what a person at the table can see."""
