"""The release, which every answer and stored file records."""

__version__ = "0.3.0"
