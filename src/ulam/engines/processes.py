"""Plain Python uses one core, so threads that run a user's hand their batches to processes.

The processes start once a run has lasted a while, and never import the user's script. Whatever
one of them can't do is done here instead. So is all the work of code that keeps notes or prints,
as those would be lost.
"""

import logging
import pickle
import queue
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ulam.engines.child import Child, Send
from ulam.engines.outcomes import Array, Outcomes
from ulam.engines.protocol import Effort, Trial
from ulam.engines.question import Question
from ulam.engines.roster import engine_for
from ulam.errors import UlamError
from ulam.functions.fingerprint import fingerprint
from ulam.functions.source import home_of, is_library, reach
from ulam.rules.function import Function, GameFunction

START_SECONDS = 1.0  # Of work, before any process is started.
IDLE_SECONDS = 10.0  # A process that gets no batch for so long ends.
LOOK_SECONDS = 0.05
STOP_SECONDS = 2.0  # To answer, once the effort is over.
_OUTPUT = {"print", "input", "open", "write", "logging"}
_READY, _STOP = "ready", "stop"
_PICKLING = threading.Lock()


def spread(question: Question, trial: Trial) -> Trial:
    return replace(trial, outcomes=_Crew(question, trial).outcomes)


def _function_of(question: Question) -> Function:
    if callable(own := question.asked or question.player):
        return own
    assert isinstance(question.game, GameFunction)
    return question.game.function


class _Crew:
    def __init__(self, question: Question, trial: Trial) -> None:
        self._question, self._trial, self._function = question, trial, _function_of(question)
        self._untouched = fingerprint(self._function)
        self._may_hire = not reach(self._function)[1] & _OUTPUT
        self._lock, self._idle = threading.Lock(), list[_Process]()
        self._hired = self._busy = 0
        self._worked = 0.0

    def outcomes(self, first: int, count: int, effort: Effort, wanted: Array) -> Outcomes:
        began = time.monotonic()
        with self._lock:
            self._busy += 1
            process = self._idle.pop() if self._idle and self._may_hire else None
            is_short = self._busy > max(1, self._hired) and self._worked > START_SECONDS
            if is_short and self._may_hire:
                for _ in range(self._busy - self._hired):
                    threading.Thread(target=self._hire, daemon=True).start()
                self._hired = self._busy
        try:
            found = process and self._hand_over(process, first, count, effort, wanted)
            return found or self._trial.outcomes(first, count, effort, wanted)
        finally:
            with self._lock:
                self._busy -= 1
                self._worked += time.monotonic() - began

    def _hand_over(
        self, process: "_Process", first: int, count: int, effort: Effort, wanted: Array
    ) -> Outcomes | None:
        reply = process.ask((first, count, effort._replace(stop=None), wanted), effort)
        with self._lock:
            if reply is None:
                self._hired -= 1
            elif reply is False:
                self._may_hire = False
            else:
                self._idle.append(process)
        if isinstance(reply, UlamError):
            raise reply
        return reply or None

    def _hire(self) -> None:
        with suppress(Exception):  # Pickling raises many kinds, and each means the same here.
            if fingerprint(self._function) == self._untouched:
                process = _Process()
                if process.ask(_packed(self._question), Effort()) == _READY:
                    self._idle.append(process)
                    return
        self._may_hire = False


def _packed(question: Question) -> bytes:
    """The user's modules travel as they are now, so nothing of theirs is run again."""
    import cloudpickle  # type: ignore[import-untyped]

    bare = replace(question, given=None, by=None, against=None)
    homes = {home_of(value) for value in reach(_function_of(bare))[0] if not is_library(value)}
    with _PICKLING:
        names = homes & sys.modules.keys() - cloudpickle.list_registry_pickle_by_value()
        for name in names:
            cloudpickle.register_pickle_by_value(sys.modules[name])
        try:
            return bytes(cloudpickle.dumps(bare))
        finally:
            for name in names:
                cloudpickle.unregister_pickle_by_value(sys.modules[name])


class _Process:
    def __init__(self) -> None:
        self._child, self._replies = Child(serve), queue.SimpleQueue[Any]()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        for reply in self._child.replies():
            self._replies.put(reply)
        self._replies.put(None)

    def ask(self, message: Any, effort: Effort) -> Any:
        """None if the process has ended."""
        self._child.send(message)
        while not effort.is_over():
            with suppress(queue.Empty):
                return self._replies.get(timeout=LOOK_SECONDS)
        if effort.stop and effort.stop.is_set():
            self._child.send(_STOP)
        with suppress(queue.Empty):
            return self._replies.get(timeout=STOP_SECONDS)
        self._child.process.kill()
        return None


def serve(messages: Iterator[Any], send: Send) -> None:
    """Answer each batch with its outcomes, its error, or False if the user's code kept a note."""
    jobs, stop = queue.SimpleQueue[Any](), threading.Event()

    def listen() -> None:
        for message in messages:
            if message == _STOP:
                stop.set()
            else:
                stop.clear()
                jobs.put(message)

    threading.Thread(target=listen, daemon=True).start()
    with suppress(Exception):  # The work is then done where it was asked for, and fails there.
        question = pickle.loads(jobs.get())
        logging.disable()  # The warnings have been given once.
        trial, untouched = engine_for(question).trial(question), fingerprint(_function_of(question))
        logging.disable(logging.NOTSET)
        reply: Any = _READY
        while True:
            send(reply)
            first, count, effort, wanted = jobs.get(timeout=IDLE_SECONDS)
            try:
                reply = trial.outcomes(first, count, effort._replace(stop=stop), wanted)
            except UlamError as error:
                reply = type(error)(str(error))
            reply = fingerprint(_function_of(question)) == untouched and reply
