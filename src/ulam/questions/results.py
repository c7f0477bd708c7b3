"""What the public functions return: frozen objects with the fields of the command's JSON."""

import html
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from decimal import Decimal
from fractions import Fraction
from typing import Any

import msgspec

from ulam.engines.outcomes import Kind
from ulam.inputs import Stated
from ulam.rules.goals import Goal
from ulam.stats.intervals import Interval
from ulam.storage.rows import Rows, label_text
from ulam.version import __version__

# How a result is told in each form. The report layer lies above this one, so `api` fills it in.
FORMS: dict[str, Callable[["Result"], Any]] = {}


def unlisted(**options: Any) -> Any:
    """A field that reports need, but that is no part of the JSON or the public interface."""
    return field(repr=False, compare=False, metadata={"unlisted": True}, **options)


def fraction_text(value: Fraction) -> str:
    return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}"  # str() stops at 4300 digits.


def json_line(data: Any) -> bytes:
    return msgspec.json.format(msgspec.json.encode(data), indent=0) + b"\n"


def _plain(value: Any) -> Any:
    if isinstance(value, Result):
        return value.to_dict()
    if isinstance(value, Fraction):
        return fraction_text(value)
    if isinstance(value, tuple):
        return [_plain(each) if not isinstance(each, dict) else each for each in value]
    if isinstance(value, dict):
        return {label_text(key): _plain(each) for key, each in value.items()}
    return value


@dataclass(frozen=True)
class Result:
    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        listed = [each.name for each in fields(self) if "unlisted" not in each.metadata]
        return {name: _plain(getattr(self, name)) for name in listed}

    def __str__(self) -> str:
        return FORMS["text"](self)

    def _repr_html_(self) -> str:
        title, _, rest = html.escape(str(self)).partition("\n")
        return f'<strong>{title}</strong><pre style="white-space: pre-wrap">{rest}</pre>'


class Figures(Result):
    """A result that can be a table."""

    def to_latex(self) -> str:
        """A `tabular`, which needs the package booktabs."""
        return FORMS["latex"](self)

    def to_frame(self) -> Any:
        """A pandas frame: of the deals if `each` kept them, else of the cells, groups or values."""
        return FORMS["frame"](self)


@dataclass(frozen=True, kw_only=True)
class Answer(Figures):
    game: str
    rules: dict[str, Any] = field(repr=False)
    question: str
    method: str
    probability: float | None = None
    exact: Fraction | None = None
    interval: Interval | None = None
    confidence: float | None = None
    deals: int | None = None
    hits: int | None = None
    undecided: int | None = None
    seed: int | None = None
    distribution: dict[Any, float] | None = None
    claim: dict[str, Any] | None = None
    seconds: float = 0.0
    mean: float | None = None
    mean_interval: Interval | None = None
    shuffle: str = "perfect"
    player: str | None = None
    all_known: "Answer | None" = None
    effort: int | None = None
    function: str | None = None  # The names of the user's functions.
    given: str | None = None
    by: str | None = None
    dealt: int | None = None
    share: float | None = None  # Of all deals, those that count.
    groups: "dict[Any, Answer] | None" = None
    intervals: dict[Any, Interval] | None = None  # Of each label's chance.
    exact_distribution: dict[Any, Fraction] | None = None
    first: int | None = None
    numbering: str | None = None
    deals_from: str | None = None
    fairness: dict[str, Any] | None = None
    start: dict[str, Any] | None = None
    version: str = __version__
    limits: dict[str, Any] | None = None
    command: str | None = None
    kind: Kind = unlisted(default="chance")
    title: str = unlisted(default="")  # The game's, if it has one.
    was_cut_short: bool = unlisted(default=False)  # So the same words would count other deals.
    has_choices: bool = unlisted(default=False)
    fair_command: str = unlisted(default="")  # If this peeked, how to ask without peeking.
    has_one_way: bool = unlisted(default=False)  # To win, so a long shot has missed no other.
    pass_limit: float | None = unlisted(default=None)
    claimed: Stated | None = unlisted(default=None)
    spans: tuple[range, ...] = unlisted(default=())  # The deals' numbers.
    rows: Rows | None = unlisted(default=None)
    how: str = unlisted(default="")  # The exact method, in words.
    changes: dict[str, Any] = unlisted(default_factory=dict)
    trace: tuple[tuple[int, int, int], ...] = unlisted(default=())  # Deals, hits, undecided.
    done: float = unlisted(default=1.0)  # The share of the budget that is spent.
    strategy: Any = unlisted(default=None)  # A map of best play, for a plot.
    known: Fraction | None = unlisted(default=None)  # The exact value, if it comes at once.

    @property
    def has_no_upper_end(self) -> bool:
        return bool(self.method == "rare" and self.interval and self.interval[1] == 1)

    @property
    def goal(self) -> Goal | None:
        """If the question is about one, other than a plain win."""
        return None if self.question == "win" else Goal.find(self.question)

    @property
    def in_steps(self) -> bool:
        return "steps" in self.rules and self.question == "win"

    @property
    def value(self) -> float | None:
        """The mean of a score, or else the chance."""
        return self.mean if self.kind == "score" else self.probability


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the result so far."""

    def __init__(self, result: Result) -> None:
        super().__init__(f"the answer so far:\n{result}")
        self.result = result


@dataclass(frozen=True, kw_only=True)
class Comparison(Figures):
    first: Answer
    second: Answer
    difference: float  # The second less the first.
    interval: Interval
    exact: Fraction | None
    confidence: float
    deals: int
    only_first: int  # Deals on which the first does better.
    only_second: int
    undecided: int
    seed: int
    same_cards: bool
    first_disagreement: dict[str, Any] | None
    smallest_disagreement: dict[str, Any] | None
    seconds: float
    dealt: int
    groups: "dict[Any, Comparison] | None" = None
    version: str = __version__
    command: str | None = None


@dataclass(frozen=True, kw_only=True)
class Sweep(Figures):
    game: str
    keys: tuple[str, ...]
    rows: tuple[dict[str, Any], ...]  # Each has the `set` of its cell and its `answer`.
    version: str = __version__
    command: str | None = None

    def to_dict(self) -> dict[str, Any]:
        rows = [{"set": row["set"], **row["answer"].to_dict()} for row in self.rows]
        cited = {"version": self.version, "command": self.command}
        return {"game": self.game, "keys": list(self.keys), "rows": rows, **cited}
