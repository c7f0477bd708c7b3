"""The searches, each for the rules that it covers."""
