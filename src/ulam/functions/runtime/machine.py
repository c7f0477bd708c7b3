"""The instructions that the rest of the runtime is built from. compiler/emitter.py writes them."""

from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from ulam.functions.tags import OTHER

F = TypeVar("F", bound=Callable[..., Any])
Items = Any  # A parameter that gets `iter` of its argument, so each loop goes on from the last.
Pure = Any  # A function or a series that may be run early. See `Calls._require_pure`.


class Words:
    """So many numbers in a machine's context, which Python can read and set too."""

    def __init__(self, count: int = 1) -> None:
        self.count = count

    def __getitem__(self, index: int) -> int:
        raise NotImplementedError

    def __setitem__(self, index: int, number: int) -> None:
        raise NotImplementedError


ARENA = Words(3)  # The memory for one deal's rows.
START, FREE, END = range(3)
STATUS = Words(5)
WATCH, DEPTH, LINE, REASON, SETTINGS = range(5)  # LINE and REASON are those of the last failure.
DRAWN = Words()  # How many random words the deal has used.


def always(function: F) -> F:
    """Dissolve this function into its callers."""
    vars(function)["hints"] = ("alwaysinline",)
    return function


def apart(function: F) -> F:
    """Keep this function out of its callers, which then compile sooner."""
    vars(function)["hints"] = ("noinline",)
    return function


def _instruction(name: str) -> Any:
    def instruction(*arguments: Any) -> Any:
        raise NotImplementedError

    vars(instruction)["instruction"] = name
    return instruction


tag: Callable[[Any], int] = _instruction("tag")
word: Callable[[Any], int] = _instruction("word")
value: Callable[[int, int], Any] = _instruction("value")  # From a tag and a word.
# Each takes an address and an index. No address is read as two of these kinds.
field: Callable[[int, int], int] = _instruction("field")
cell: Callable[[int, int], int] = _instruction("cell")
byte: Callable[[int, int], int] = _instruction("byte")
set_field: Callable[[int, int, int], None] = _instruction("set_field")
set_cell: Callable[[int, int, int], None] = _instruction("set_cell")
set_byte: Callable[[int, int, int], None] = _instruction("set_byte")
move_bytes: Callable[[int, int, int], None] = _instruction("move_bytes")  # To, from, how many.
fill_bytes: Callable[[int, int, int], None] = _instruction("fill_bytes")  # Where, what, how many.
is_index: Callable[[int, int], bool] = _instruction("is_index")  # From 0 to a length, usually.
checked: Callable[[str, int, int], int] = _instruction("checked")  # Fails on overflow.
llvm: Callable[..., Any] = _instruction("llvm")  # A function of floats or of bits, by name.
to_float: Callable[[int], float] = _instruction("to_float")
to_int: Callable[[float], int] = _instruction("to_int")
call: Callable[[int, int, int], int] = _instruction("call")  # A C function at an address.
poll: Callable[[], None] = _instruction("poll")  # Fails if the watch says stop.
is_value: Callable[[Any], bool] = _instruction("is_value")  # Not a generator. Known on compiling.
attempt: Callable[[Callable[[], Any]], Any] = _instruction("attempt")  # May give the tag FAILED.
_fail: Callable[[], NoReturn] = _instruction("fail")


@always
def fail(reason: int = OTHER) -> NoReturn:
    STATUS[REASON] = reason
    _fail()


@always
def word_of(item: Any, kind: int) -> int:
    if tag(item) != kind:
        fail()
    return word(item)
