"""Games that are not built on piles. Each family has one section of the rules file."""
