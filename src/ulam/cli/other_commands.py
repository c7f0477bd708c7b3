"""The catalogue, and the web page."""

import textwrap
from typing import Annotated

import typer

from ulam import api
from ulam.cli import options
from ulam.cli.options import option, switch
from ulam.cli.terminal import show, show_json
from ulam.errors import UlamError
from ulam.report.rules_text import by_family, listing, summary
from ulam.rules.files import to_toml
from ulam.rules.schema import Rules
from ulam.rules.settings import parse_assignments


def games(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help="One game.")] = None,
    changes: options.Set = None,
    toml: Annotated[bool, switch("--toml", "Print a rules file to edit.")] = False,
    as_json: options.Json = False,
) -> None:
    """List the games, or print one game's rules."""
    if game is None:
        if toml or changes:
            raise UlamError("--toml and --set need a game, as in: ulam games klondike --toml")
        if as_json:
            show_json(listing())
        else:
            show(_catalogue())
        return
    found = api.load(game, parse_assignments(changes))
    if toml:
        if not isinstance(found, Rules):
            raise UlamError(f"{found.name} is a Python function, so it has no rules file")
        show(to_toml(found).rstrip())
    elif as_json:
        pysol = {"pysol": found.pysol} if isinstance(found, Rules) and found.pysol else {}
        show_json(found.to_dict() | pysol)
    else:
        about = summary(found) if isinstance(found, Rules) else ""
        show(found.name + f": {about}" * bool(about))
        topics = api.describe(found)
        if isinstance(found, Rules) and found.aliases:
            topics["Also called"] = ", ".join(found.aliases) + "."
        for topic, text in topics.items():
            show(
                textwrap.fill(text, 88, initial_indent=f"  {topic:<12}", subsequent_indent=" " * 14)
            )


def _catalogue() -> str:
    width = max(map(len, api.games()))
    return "\n\n".join(
        "\n".join([family, *(f"  {each['name']:<{width}}  {each['about']}" for each in members)])
        for family, members in by_family().items()
    )


def serve(
    port: Annotated[int, option("--port", "N", "0 picks a free one.")] = 8000,
    host: Annotated[str, option("--host", "ADDRESS", "Where to listen.")] = "127.0.0.1",
) -> None:
    """The web page and its JSON API."""
    try:
        from ulam.web.server import run
    except ModuleNotFoundError as error:
        if error.name not in ("fastapi", "uvicorn", "starlette", "pydantic"):
            raise
        raise UlamError(
            'serve needs the extra named web. In ulam\'s folder, run: pip install ".[web]"'
        ) from None
    run(host, port)
