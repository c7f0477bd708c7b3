"""Games as data: the schema, rules files, game functions and the built-in catalogue."""
