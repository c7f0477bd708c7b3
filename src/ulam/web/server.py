"""Put the routes, the guards and the page together, and listen."""

import mimetypes
import socket
import sys
from collections.abc import Sequence
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import Response
from starlette.staticfiles import StaticFiles

from ulam.errors import UlamError, clip
from ulam.inputs import worker_count
from ulam.questions.solve.solving import rules_of
from ulam.questions.warm.helpers import EVERY_REHEARSAL, Helpers
from ulam.version import __version__
from ulam.web import routes
from ulam.web.guards import Guard, origin_of, reply
from ulam.web.jobs import Jobs
from ulam.web.limits import Refusal
from ulam.web.page import routes as page_routes
from ulam.web.page.gallery import gallery
from ulam.web.page.words import plain

WARMED = "klondike", "free-cell", "spider"
# The system's table may call a script plain text, and a browser then refuses it.
_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".html": "text/html",
    ".svg": "image/svg+xml",
}


def create_app(host: str = "127.0.0.1", origins: Sequence[str] = ()) -> FastAPI:
    for suffix, media_type in _TYPES.items():
        mimetypes.add_type(media_type, suffix)
    # FastAPI's own documentation pages would load scripts from the network.
    app = FastAPI(title="ulam", version=__version__, docs_url=None, redoc_url=None)
    app.state.jobs = Jobs()
    app.add_middleware(Guard, host=host, origins=origins)
    if origins:  # Outside the guard, so that the front end can read its refusals too.
        app.add_middleware(CORSMiddleware, allow_origins=origins, allow_methods=["GET", "POST"])
    for kind in (UlamError, Refusal, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    app.include_router(routes.router)
    app.include_router(page_routes.router)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        field = next((part for part in first["loc"][1:] if isinstance(part, str)), "the body")
        return reply({"detail": f"{field[:60]}: {first['msg']}"}, 422)
    detail = plain(str(error)) if request.url.path.startswith("/page/") else str(error)
    return reply({"detail": detail}, error.status if isinstance(error, Refusal) else 400)


def _warm() -> None:
    """Compile for the games that most visitors play, and leave a core for their questions."""
    jobs = [(rules_of(game, None), name) for game in WARMED for name in EVERY_REHEARSAL]
    Helpers(jobs, max(1, worker_count(None) - 1))


def run(host: str, port: int, front_ends: Sequence[str] = ()) -> None:
    origins = [*map(origin_of, front_ends)]
    is_six = ":" in host
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if is_six else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        raise UlamError(f"can't listen on {clip(host)}, port {port}: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Else a reply can wait 40 ms.
    address = f"{f'[{host}]' if is_six else host}:{listener.getsockname()[1]}"
    print(f"Open http://{address}/ in a browser. Ctrl-C stops the server.", file=sys.stderr)
    app = create_app(host, origins)
    app.state.jobs.worker()  # It starts while the browser opens.
    gallery()  # So does this, which reads every game's labels.
    _warm()
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)
    uvicorn.Server(config).run([listener])
