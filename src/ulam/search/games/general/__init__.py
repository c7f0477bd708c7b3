"""One search for every game with a tableau, which takes the rules as data."""
