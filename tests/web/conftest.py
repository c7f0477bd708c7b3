import socket
import threading
import time
from typing import NamedTuple

import pytest
import uvicorn

from ulam.web.jobs import Jobs
from ulam.web.server import create_app


class Site(NamedTuple):
    address: str
    jobs: Jobs

    def wait_for_jobs(self, count):
        deadline = time.monotonic() + 90
        while len(self.jobs.running) != count:
            assert time.monotonic() < deadline
            time.sleep(0.02)


@pytest.fixture(scope="module")
def site():
    app, listener = create_app(), socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1))
    thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
    thread.start()
    yield Site(f"http://127.0.0.1:{listener.getsockname()[1]}", app.state.jobs)
    server.should_exit = True
    thread.join()
