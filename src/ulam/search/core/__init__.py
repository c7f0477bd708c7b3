"""What every search is built from."""
