"""How long another server's writes wait while a job runs on the same file."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple
from uuid import uuid4

from .rpc import Refused, Server

_PAUSE_SECONDS = 0.05


class Waits(NamedTuple):
    longest_seconds: float
    busy: int


def during(job: Callable[[], object], server: Server) -> Waits:
    # The first write loads the dictionary and takes the day's backup.
    _write(server)
    longest = 0.0
    busy = 0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(job)
        while not running.done():
            began = time.perf_counter()
            try:
                _write(server)
            except Refused as refusal:
                if not refusal.is_busy:
                    raise
                busy += 1
            longest = max(longest, time.perf_counter() - began)
            time.sleep(_PAUSE_SECONDS)
        running.result()
    return Waits(longest, busy)


def _write(server: Server) -> None:
    server.call("upsert_item", {"item_type": "phrase", "expression": f"合言葉{uuid4().hex}"})
