"""Each kind of game, encoded for compiled players so that no choice can read an unseen card."""
