"""A widening beam, for long games whose wins lie too deep for the general search."""
