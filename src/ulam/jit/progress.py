"""Explains the wait while kernels compile. Loading a cached kernel says nothing."""

import logging
from typing import Any

from numba.core import event

# Each debug message replaces the last, and an empty one ends the wait.
log = logging.getLogger("ulam.compiling")


class CompileNotice(event.Listener):
    functions = 0

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].targetoptions.get("_nrt") is False:
            if not self.functions:
                log.warning(
                    "Compiling kernels for this machine. They are cached, so this happens once."
                )
            self.functions += 1
            log.debug("Compiling function %d", self.functions)

    def on_end(self, ended: Any) -> None:
        pass
