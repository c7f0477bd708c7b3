"""The engines of the families that have a section of their own: see ../model.py."""
