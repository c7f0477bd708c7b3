"""A user's function of a deck or a table, in machine code."""

import ast
from collections.abc import Iterable
from typing import Any

from ulam.functions import tags
from ulam.functions.compiler.program import Call, Machine, Program
from ulam.functions.compiler.things import Unsupported
from ulam.functions.plain import Plain
from ulam.functions.runtime import machine, playing
from ulam.functions.source import definition
from ulam.functions.tables import Table, has_a_pattern, pattern_of, without_laid_out
from ulam.jit import Array
from ulam.rules.function import Function

_REASONS = {
    tags.OTHER: "this step has no compiled form for these values. Use whole numbers, lists, "
    "sets or dictionaries there.",
    tags.TOO_LARGE: "a whole number needs more than 64 bits. Use floats, or cap it with min().",
    tags.CHANGES_FROZEN: "it changes data from outside the function, or a list that `groupby` has "
    "read. Change a copy instead.",
    tags.SET_ORDER: "it depends on the order of a set. Put `sorted(...)` round the set.",
    tags.NO_ROOM: "one deal builds over 64 MB of lists. Reuse a list in place of making new ones.",
}


def program_for(driver: Function, plains: list[Plain | None], hooks: dict[Any, Any]) -> Program:
    """None stands for a function that is always true. Raises Unsupported, which names the line."""
    calls = [Call(p.function, p.arguments) if p else Call(playing.always_true, {}) for p in plains]
    given = [each for each in plains if each]
    pattern: Any = None
    if rules := given[0].rules:
        by_hand = given[0].dealer.riffles is not None
        if not has_a_pattern(rules, by_hand):
            raise Unsupported(f"The deal of {rules.name}, which moves some cards once they show,")
        pattern = pattern_of(rules, by_hand, {f for p in given for f in _fields_read(p.function)})
        hooks = hooks | {playing.laid_out: playing.as_table}
    elif given[0].labels:
        pattern, hooks = given[0].labels, hooks | {playing.laid_out: playing.as_labels}
    return Program(driver, calls, hooks, pattern)


def _fields_read(function: Function) -> Iterable[str]:
    """All of the table's, unless the function only ever writes `table.field`."""
    if (node := definition(function)) is None:
        return Table._fields
    table, nodes = function.__code__.co_varnames[0], list(ast.walk(node))
    fields = {each.value: each.attr for each in nodes if isinstance(each, ast.Attribute)}
    read = [
        fields.get(each, "") for each in nodes if isinstance(each, ast.Name) and each.id == table
    ]
    return read if set(read) <= set(Table._fields) else Table._fields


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
