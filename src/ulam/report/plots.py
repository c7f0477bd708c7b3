"""Pictures of answers and sweeps."""

import os
import textwrap
from pathlib import Path
from typing import Any

from ulam.errors import UlamError
from ulam.questions.results import Answer, Sweep
from ulam.report.digits import exact_chance
from ulam.report.odds_text import binned, figure, is_score, name_of, setting, title_of
from ulam.stats.intervals import proportion

_INK, _CLAIM, _TRUTH = "#1f5fa8", "#c2410c", "#15803d"
_MOST_LINES = 4
_MOST_LABELLED_CELLS = 100
_STYLE = {
    "text.parse_math": False,  # Users' names stay text.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "svg.fonttype": "none",
}


def check_path(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".svg"):
        raise UlamError(f"{path}: a plot's name must end in .png or .svg")
    if not path.parent.is_dir():
        raise UlamError(f"{path}: there is no such folder")


def plot(result: Answer | Sweep, path: str | os.PathLike[str]) -> None:
    """Save a PNG or SVG: an estimate's convergence, a distribution, or a sweep."""
    import matplotlib
    from matplotlib.figure import Figure

    check_path(Path(path))
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        picture = Figure(figsize=(8, 4.8), dpi=120, layout="constrained")
        axes = picture.subplots()
        if isinstance(result, Sweep):
            title = title_of(result.rows[0]["answer"])
            _draw_sweep(axes, result)
        else:
            title = _title(result)
            _draw_answer(axes, result)
        axes.set_title(textwrap.fill(title, 84))
        try:
            picture.savefig(path)
        except OSError as error:
            raise UlamError(f"{path}: {error.strerror}") from None


def _title(answer: Answer) -> str:
    if not answer.distribution:
        return title_of(answer)
    return f"{name_of(answer)}: the {'scores' if is_score(answer) else 'passes needed'}"


def _percent(value: float, _: object = None) -> str:
    return f"{100 * value:.6g}%" if abs(value) >= 1e-4 or not value else f"{value:.3g}"


def _draw_answer(axes: Any, answer: Answer) -> None:
    axes.yaxis.set_major_formatter(_percent)
    if answer.distribution:
        _distribution(axes, answer)
        return
    if answer.trace:
        _convergence(axes, answer)
    else:
        axes.bar(["exact"], [answer.probability], 0.5, color=_TRUTH, label=figure(answer))
        axes.set_xlim(-1, 1)
    if answer.known is not None:
        axes.axhline(
            float(answer.known), color=_TRUTH, label=f"exact: {exact_chance(answer.known)}"
        )
    if answer.claim:
        label = f"claim: {_percent(answer.claim['value'])}, {answer.claim['verdict']}"
        axes.axhline(answer.claim["value"], color=_CLAIM, linestyle="--", label=label)
    axes.legend(frameon=False)


def curve(answer: Answer) -> list[tuple[int, float, float, float]]:
    """An estimate's course: deals, value, and the interval's ends.

    The first few deals are left out, as their wide band would flatten everything else.
    """
    error, total = 1 - (answer.confidence or 0), answer.deals or 0
    least = max(total / 3000, min(30, total / 10))
    return [
        (deals, (hits + undecided / 2) / deals, *proportion(hits, undecided, deals, error))
        for deals, hits, undecided in answer.trace
        if deals >= least
    ]


def _convergence(axes: Any, answer: Answer) -> None:
    deals, values, low, high = zip(*curve(answer), strict=True)
    band = f"{100 * (answer.confidence or 0):g}% interval"
    axes.fill_between(deals, low, high, color=_INK, alpha=0.18, lw=0, label=band)
    label = f"estimate: {figure(answer)}"
    axes.plot(deals, values, color=_INK, marker="o", markevery=[-1], label=label)
    axes.set(xscale="log", xlabel="deals")
    axes.xaxis.set_major_formatter("{x:,.0f}")  # A log axis's own labels need math text.
    axes.xaxis.set_minor_formatter("")
    if deals[-1] < 100 * deals[0]:
        axes.xaxis.get_major_locator().set_params(subs=(1, 2, 5))


def _distribution(axes: Any, answer: Answer) -> None:
    bins = binned(answer.distribution or {}, 100)
    first, last = next(iter(bins))
    middles = [(low + high) / 2 for low, high in bins]
    bars = axes.bar(middles, list(bins.values()), 0.85 * (last - first + 1), color=_INK)
    if len(bins) <= 14:
        axes.bar_label(bars, [_percent(float(f"{share:.3g}")) for share in bins.values()], size=8)
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.set(xlabel="score" if is_score(answer) else "passes needed", ylabel="share of deals")


def _value(answer: Answer) -> float:
    return (answer.mean if is_score(answer) else answer.probability) or 0.0


def _draw_sweep(axes: Any, sweep: Sweep) -> None:
    across, *other = sweep.keys
    series: dict[str, dict[str, Answer]] = {}
    for row in sweep.rows:
        name = setting(row["set"][other[0]]) if other else ""
        series.setdefault(name, {})[setting(row["set"][across])] = row["answer"]
    ticks = list(next(iter(series.values())))
    if len(series) > _MOST_LINES:
        _heat_map(axes, series, ticks)
        axes.set_ylabel(other[0])
    else:
        _lines(axes, series)
        if other:
            axes.legend(title=other[0], frameon=False)
    step = -(-len(ticks) // 20)
    axes.set_xticks(range(0, len(ticks), step), ticks[::step])
    axes.set_xlabel(across)


def _lines(axes: Any, series: dict[str, dict[str, Answer]]) -> None:
    for (name, answers), marker in zip(series.items(), "os^D", strict=False):
        values = [_value(answer) for answer in answers.values()]
        ends = [a.interval or a.mean_interval or (_value(a),) * 2 for a in answers.values()]
        below = [max(0, value - low) for value, (low, _) in zip(values, ends, strict=True)]
        above = [max(0, high - value) for value, (_, high) in zip(values, ends, strict=True)]
        axes.errorbar(range(len(values)), values, [below, above], marker=marker, label=name)
    every = [answer for answers in series.values() for answer in answers.values()]
    if not is_score(every[0]):
        if 0 < 1000 * min(map(_value, every)) < max(map(_value, every)):
            axes.set_yscale("log")
        axes.yaxis.set_major_formatter(_percent)
    axes.grid(axis="y", alpha=0.3)


def _heat_map(axes: Any, series: dict[str, dict[str, Answer]], ticks: list[str]) -> None:
    grid = [
        [_value(row[t]) if t in row else float("nan") for t in ticks] for row in series.values()
    ]
    image = axes.imshow(grid, aspect="auto", origin="lower", cmap="viridis")
    scores = is_score(next(iter(next(iter(series.values())).values())))
    axes.figure.colorbar(image, format=None if scores else lambda value, _: _percent(value))
    step = -(-len(series) // 20)
    axes.set_yticks(range(0, len(series), step), list(series)[::step])
    if len(ticks) * len(series) <= _MOST_LABELLED_CELLS:
        for y, row in enumerate(series.values()):
            for x, answer in enumerate(row.values()):
                value = float(f"{_value(answer):.3g}")
                ink = "white" if image.norm(value) < 0.6 else "black"
                text = f"{value:g}" if scores else _percent(value)
                axes.text(x, y, text, ha="center", va="center", size=8, color=ink)
