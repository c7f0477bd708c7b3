"""Deals proved winnable, for an app."""
