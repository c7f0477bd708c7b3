"""The JSON API. Routes under /page serve the page alone, and may change."""

import json
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from typing import Any

from fastapi import APIRouter, Request
from starlette.responses import Response, StreamingResponse

from ulam import api
from ulam.errors import UlamError
from ulam.questions.exact_methods import exact_method
from ulam.questions.odds import ask
from ulam.report.rules_text import listing
from ulam.web import page_data
from ulam.web.bodies import DealBody, GameBody, OddsBody, PlayBody, SolveBody
from ulam.web.guards import reply
from ulam.web.jobs import Job

public = APIRouter(prefix="/api")
for_page = APIRouter(prefix="/page", include_in_schema=False)


async def _last_result(request: Request, work: Callable[[Job], Any]) -> Any:
    async with aclosing(request.app.state.jobs.start(work).results()) as results:
        async for result, is_last in results:
            if is_last or await request.is_disconnected():
                return result


async def _answer(request: Request, work: Callable[[], Any]) -> Response:
    return reply(await _last_result(request, lambda _: work()))


def _odds(body: OddsBody) -> Callable[[Job], api.Answer]:
    arguments = body.arguments()

    def work(job: Job) -> api.Answer:
        if body.method.strip().lower() == "exact":  # An exact count can't be stopped halfway.
            asked = ask(
                body.load(), None, body.of, 0, body.shuffle, body.player, arguments["memory"]
            )
            if not exact_method(asked, 1, quick=True) and exact_method(asked, 1, quick=False):
                raise UlamError(
                    "this exact count is past the server's time limit. Use the command."
                )
        return api.odds(**arguments, progress=job.progress)

    return work


@public.get("/games")
async def games() -> Response:
    """The built-in games, as `ulam games --json` lists them."""
    return reply(listing())


@public.post("/odds")
async def odds(body: OddsBody, request: Request) -> Response:
    """As `ulam odds --json`. An estimate ends at the time limit with the deals counted so far."""
    return reply((await _last_result(request, _odds(body))).to_dict())


@public.post("/solve")
async def solve(body: SolveBody, request: Request) -> Response:
    """As `ulam solve --json`, for one deal."""
    return await _answer(request, lambda: api.solve(**body.arguments()).to_dict())


@public.post("/hint")
async def hint(body: SolveBody, request: Request) -> Response:
    """As `ulam solve --hint --json`, with the best move in `words`."""
    return await _answer(request, lambda: page_data.hint_page(api.hint(**body.arguments())))


@public.post("/deal")
async def deal(body: DealBody, request: Request) -> Response:
    """As `ulam deal --json`."""
    return await _answer(request, lambda: api.deal(**body.arguments(), workers=1).to_dict())


@public.post("/play")
async def play(body: PlayBody, request: Request) -> Response:
    """The table after some moves, with the moves that the referee allows there."""
    return await _answer(request, lambda: api.play(**body.arguments()).to_dict())


@for_page.post("/rules")
async def rules(body: GameBody) -> Response:
    return reply(page_data.rules_page(api.load(**body.arguments())))


@for_page.post("/steps")
async def steps(body: SolveBody, request: Request) -> Response:
    return await _answer(request, lambda: page_data.steps_page(api.solve(**body.arguments())))


@for_page.post("/odds")
async def live_odds(body: OddsBody, request: Request) -> Response:
    """A line of JSON for each answer so far."""
    results = request.app.state.jobs.start(_odds(body)).results()
    first = await anext(results)  # Bad input still gets its status.

    async def lines() -> AsyncIterator[str]:
        async with aclosing(results):
            yield json.dumps(page_data.answer_page(*first)) + "\n"
            async for each in results:
                yield json.dumps(page_data.answer_page(*each)) + "\n"

    return StreamingResponse(lines(), media_type="application/x-ndjson")
