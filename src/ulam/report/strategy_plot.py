"""A picture of best play, where the state is one number or two."""

from collections import Counter
from itertools import pairwise
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ulam.steps.strategy import Map

_COLOURS = "#1f5fa8 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #f0e442 #5b3a8e #000000".split()
_OTHER, _VARIES = "#6b6b6b", "#d4d4d4"


def draw_strategy(axes: Any, strategy: "Map") -> None:
    from matplotlib.collections import PolyCollection
    from matplotlib.patches import Patch
    from matplotlib.ticker import MaxNLocator

    commonest = Counter(filter(None, strategy.choices.values())).most_common(len(_COLOURS))
    names = sorted((name for name, _ in commonest), key=lambda name: (len(name), name))
    colours: dict[str | None, str] = {None: _VARIES, **dict(zip(names, _COLOURS, strict=False))}
    places = [*zip(*strategy.choices, strict=True)]
    wide, high = (min((b - a for a, b in pairwise(sorted({*p}))), default=1) / 2 for p in places)
    corners = (-wide, -high), (wide, -high), (wide, high), (-wide, high)
    squares = [[(x + dx, y + dy) for dx, dy in corners] for x, y in strategy.choices]
    faces = [colours.get(choice, _OTHER) for choice in strategy.choices.values()]
    edge = 0.3 if len(squares) < 3000 else 0
    axes.add_collection(PolyCollection(squares, facecolors=faces, edgecolors="white", lw=edge))
    axes.autoscale_view()
    for axis, name, values in zip((axes.xaxis, axes.yaxis), strategy.axes, places, strict=True):
        axis.set_label_text(name)
        axis.set_major_locator(MaxNLocator(integer=all(v.is_integer() for v in values)))
    key = {colours[name]: name[:30] for name in names}
    key |= {_OTHER: "another choice", _VARIES: "depends on the cards"}
    shown = [colour for colour in key if colour in faces]
    patches, labels = [Patch(color=each) for each in shown], [key[each] for each in shown]
    axes.legend(patches, labels, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
