"""What the benchmarks of the command line and the server share: running `recoskq`, and asking a server of their own."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlencode

TOKEN = "for-the-benchmarks-own-server"


def command(*words: object) -> list[str]:
    return [sys.executable, "-m", "recoskq", *map(str, words)]


def process_seconds(*words: object) -> float:
    start = time.perf_counter()
    ended = subprocess.run(command(*words), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
    # 1 means that nothing matched.
    if ended.returncode not in (0, 1):
        raise SystemExit(f"{ended.args} ended with {ended.returncode}. {ended.stderr}")
    return time.perf_counter() - start


@contextmanager
def server(*flags: object) -> Iterator[tuple[int, int]]:
    """Its process id, and its port on loopback."""
    words, environment = command("serve", "--port", 0, *flags), {**os.environ, "RECOSKQ_TOKEN": TOKEN}
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            said = ""
            for line in process.stderr or ():
                if found := re.search(r"127\.0\.0\.1:(\d+)", said := said + line):
                    yield process.pid, int(found[1])
                    return
            raise SystemExit(f"The server did not start. {said}")
        finally:
            process.terminate()


def request(method: str, route: str, fields: dict[str, object]) -> bytes:
    """Written out, since an HTTP library would take longer than the server."""
    query, body = (f"?{urlencode(fields)}", "") if method == "GET" else ("", json.dumps(fields))
    head = f"{method} /api/{route}{query} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}"
    return f"{head}\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()


def status_and_length(head: bytes) -> tuple[int, int]:
    return int(head[9:12]), int(head.partition(b"content-length: ")[2].partition(b"\r")[0])
