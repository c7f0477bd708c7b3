"""What one visitor may ask of the server. docs/web.md lists these."""

BODY_BYTES = 256_000
CARDS = 416
DEALS = 10**10
SECONDS = 60  # For any estimate, however it is to stop.
SOLVE_SECONDS = 10
MEMORY = 128 * 10**6  # For each job's search.
MOVES = 5000
JOBS = 32
JOBS_PER_WORKER = 400


class Refusal(Exception):
    """A request that is turned away, with its HTTP status."""

    def __init__(self, status: int, cause: str) -> None:
        super().__init__(cause)
        self.status = status

    def __reduce__(self) -> tuple[type, tuple[int, str]]:
        """It crosses the pipe from the worker."""
        return Refusal, (self.status, str(self))
