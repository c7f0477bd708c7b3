"""The worker process: orders come on standard input, and results go to standard output."""

import os
import pickle
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

from ulam.inputs import worker_count
from ulam.web.task import Task, Turns

# Jobs would import these on first use, and two threads that do so at once can break a module.
_LOADED_FIRST = """ulam.web.page.work ulam.players.adviser ulam.players.simple ulam.search.solver
    ulam.players.most_cards ulam.simulate.tally ulam.functions.compiled scipy.special"""


def _orders() -> Iterator[tuple[int, Any]]:
    with suppress(EOFError):
        while True:
            yield pickle.load(sys.stdin.buffer)


def main() -> None:
    results, sys.stdout = sys.stdout.buffer, sys.stderr
    for module in _LOADED_FIRST.split():
        import_module(module)
    sys.setswitchinterval(0.001)  # A quick question waits this long for each busy thread.
    turns, writing, tasks = Turns(worker_count(None)), threading.Lock(), dict[int, Task]()

    def tell(number: int, result: Any, is_last: bool) -> None:
        if is_last:
            del tasks[number]
        with writing:
            pickle.dump((number, result, is_last), results)
            results.flush()

    for number, order in _orders():
        if order:
            tasks[number] = Task(order[0], order[1], order[2], turns, partial(tell, number))
            threading.Thread(target=tasks[number].run, daemon=True).start()
        elif task := tasks.get(number):
            task.abandoned = True
    os._exit(0)  # Without waiting for a kernel or a compile.


if __name__ == "__main__":
    main()
