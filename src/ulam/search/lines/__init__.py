"""From a search's path to real moves, checked and shortened."""
