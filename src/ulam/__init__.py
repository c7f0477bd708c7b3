"""What are the odds? Exact counts, compiled simulation and solvers for solitaire games."""

from ulam.api import *  # noqa: F403
from ulam.api import __all__ as __all__
from ulam.version import __version__ as __version__
