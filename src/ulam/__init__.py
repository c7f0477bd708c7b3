"""What are the odds? Exact counts, compiled simulation and solvers for solitaire games."""

from typing import TYPE_CHECKING

from ulam import api
from ulam.api import __all__ as __all__
from ulam.version import __version__ as __version__

if TYPE_CHECKING:
    from ulam.api import *  # noqa: F403
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'ulam' has no attribute {name!r}")
        return globals().setdefault(name, getattr(api, name))

    def __dir__():
        return sorted({*globals(), *__all__})
