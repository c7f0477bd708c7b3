"""Put the routes, the guards and the page together, and listen."""

import socket
import sys
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.responses import Response
from starlette.staticfiles import StaticFiles

from ulam.errors import UlamError, clip
from ulam.web import routes
from ulam.web.guards import Guard, reply
from ulam.web.jobs import Jobs
from ulam.web.limits import Refusal


def create_app(host: str = "127.0.0.1") -> FastAPI:
    # FastAPI's own documentation pages would load scripts from the network.
    app = FastAPI(title="ulam", version=version("ulam"), docs_url=None, redoc_url=None)
    app.state.jobs = Jobs()
    app.add_middleware(Guard, host=host)
    for kind in (UlamError, Refusal, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    app.include_router(routes.public)
    app.include_router(routes.for_page)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        field = next((part for part in first["loc"][1:] if isinstance(part, str)), "the body")
        return reply({"detail": f"{field[:60]}: {first['msg']}"}, 422)
    return reply({"detail": str(error)}, error.status if isinstance(error, Refusal) else 400)


def run(host: str, port: int) -> None:
    is_six = ":" in host
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if is_six else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        raise UlamError(f"can't listen on {clip(host)}, port {port}: {error}") from None
    address = f"{f'[{host}]' if is_six else host}:{listener.getsockname()[1]}"
    print(f"Open http://{address}/ in a browser. Ctrl-C stops the server.", file=sys.stderr)
    sys.setswitchinterval(0.001)  # A quick question waits this long for each busy thread.
    config = uvicorn.Config(create_app(host), log_level="warning", timeout_graceful_shutdown=1)
    uvicorn.Server(config).run([listener])
