"""How a caller follows a user's function, and stops it: through an array of two numbers."""

DEAL, STOP = range(2)  # The deal under way, and whether to stop.


class Stopped(BaseException):
    """The work was left off, because the watch said so."""
