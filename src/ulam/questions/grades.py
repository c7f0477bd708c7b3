"""How hard a bank's deals are, and which of them it keeps."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ulam import inputs

# The least share of the simple players' games that a deal of each grade lets them win.
GRADES = {"easy": 0.4, "medium": 0.1, "hard": 0.01, "expert": 0.0}


def grade_of(player_wins: float) -> str:
    return next(name for name, least in GRADES.items() if player_wins >= least)


def hardness(row: Mapping[str, Any]) -> tuple[float, ...]:
    """Sorts rows from easy to hard."""
    return -row["player_wins"], row["number"]


@dataclass(frozen=True)
class Filter:
    grades: tuple[str, ...] = tuple(GRADES)

    @property
    def rejects_easiest(self) -> bool:
        return "easy" not in self.grades

    def to_dict(self) -> dict[str, Any]:
        return {"grade": list(self.grades)} if self.grades != Filter.grades else {}

    def why_not_own(self, row: Mapping[str, Any]) -> str | None:
        """The first release's rows don't name their filter, so they need only pass this one."""
        if row["grade"] not in self.grades:
            return f"it holds a deal of the grade {row['grade']}"
        if row.get("filter", self.to_dict()) != self.to_dict():
            options = (f"--{key} {','.join(map(str, each))}" for key, each in row["filter"].items())
            return f"it was made with {' '.join(options) or 'no filter'}"
        return None


def filter_of(grade: str | Iterable[str] | None) -> Filter:
    names = grade.split(",") if isinstance(grade, str) else grade or GRADES
    chosen = {inputs.choice("grade", name, GRADES) for name in names}
    return Filter(tuple(name for name in GRADES if name in chosen))
