"""The referees of the families that have a section of their own."""
