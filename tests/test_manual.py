"""The manual's examples, run page by page in an empty folder.

A `console` block holds commands and what they print, where `…` stands for any lines. A block
that starts with a comment naming a file is saved as that file. Other `python` blocks are run.
"""

import re
import runpy
import shlex
from pathlib import Path

import pytest

from ulam.rules.groups.keys import GROUP_KEYS
from ulam.rules.schema import KEYS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def without_times(text):
    return re.sub(r"\b[\d.]+ m?s\b", "TIME", text).strip() + "\n"


def check_command(command, line, shown):
    program, *words = shlex.split(line)
    assert program == "ulam"
    redirected = words[-2:-1] == [">"]
    outcome = command(*(words[:-2] if redirected else words))
    if redirected:
        Path(words[-1]).write_text(outcome.out)
    printed = outcome.err if outcome.status == 2 else "" if redirected else outcome.out
    pattern = re.escape(without_times(shown)).replace(re.escape("…\n"), r"(?:.*\n)*")
    assert re.fullmatch(pattern, without_times(printed)), f"{line}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
@pytest.mark.thorough
def test_examples_run_and_print_what_is_shown(page, command):
    for language, text in blocks(page):
        if named := re.match(r"# (\w+\.\w+)\n", text):
            Path(named[1]).write_text(text)
        elif language == "python":
            Path("example.py").write_text(text)
            runpy.run_path("example.py")
        elif language == "console":
            for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                check_command(command, *example.split("\n", 1))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [title.lower().replace(" ", "-") for title in titles]


def test_every_rule_key_is_in_the_manual():
    pages = "games.md", "piles.md", "families.md"
    manual = "".join((ROOT / "docs" / page).read_text() for page in pages)
    assert [key for key in [*KEYS, *GROUP_KEYS] if f"`{key}`" not in manual] == []
