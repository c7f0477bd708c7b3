"""A user's function of a deck or a table, in machine code."""

from typing import Any

from ulam.functions import tags
from ulam.functions.compiler.program import Call, Machine, Program
from ulam.functions.compiler.things import Unsupported
from ulam.functions.plain import Plain
from ulam.functions.runtime import machine, playing
from ulam.functions.source import reach
from ulam.functions.tables import Table, has_a_pattern, pattern_of, without_laid_out
from ulam.jit import Array
from ulam.rules.function import Function

_REASONS = {
    tags.OTHER: "this step has no compiled form for these values. Use whole numbers, lists, "
    "sets or dictionaries there.",
    tags.TOO_LARGE: "a whole number needs more than 64 bits. Use floats, or cap it with min().",
    tags.CHANGES_GLOBAL: "it changes data from outside the function. Change a copy instead.",
    tags.NO_ROOM: "one deal builds over 64 MB of lists. Reuse a list in place of making new ones.",
}


def program_for(driver: Function, plains: list[Plain], hooks: dict[Any, Any]) -> Program:
    """Raises Unsupported, which names the line and a rewrite."""
    calls, pattern = [Call(each.function, each.arguments) for each in plains], None
    if rules := plains[0].rules:
        names = {name for each in plains for name in reach(each.function)[1]}
        names = names if names & set(Table._fields) else set(Table._fields)
        by_hand = plains[0].dealer.riffles is not None
        if not has_a_pattern(rules, by_hand):
            raise Unsupported(f"The deal of {rules.name}, which moves some cards once they show,")
        pattern = pattern_of(rules, by_hand, names)
        hooks = hooks | {playing.laid_out: playing.as_table}
    return Program(driver, calls, hooks, pattern)


def why_it_failed(memory: Machine) -> str:
    where, reason = memory.last_failure()
    return where + _REASONS[reason]


class CompiledLoop:
    def __init__(self, plain: Plain) -> None:
        self._plain, self._program = plain, program_for(playing.play_decks, [plain], {})

    def run(self, decks: Array, found: Array, words: Array, first: int, watch: Array) -> None:
        if self._plain.rules:
            decks = without_laid_out(self._plain.rules, decks)
        memory, seed = self._program.machine, self._plain.dealer.seed
        addresses = found.ctypes.data, words.ctypes.data
        memory[playing.JOB][:] = decks.ctypes.data, *decks.shape, *addresses, first, seed
        memory[machine.STATUS][machine.LINE : machine.REASON + 1] = 0
        memory.run(watch)

    def why_it_failed(self) -> str:
        return why_it_failed(self._program.machine)
