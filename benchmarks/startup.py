"""Times whole `recoskq` processes: the first run with an empty cache, then warm ones.

python benchmarks/startup.py
"""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time

HELSINKI = "--data helsinki --at 60.1699,24.9384"
README = f"search sushi art kids {HELSINKI}"
SENTENCE = f'search "two museums and some fresh bread" {HELSINKI}'
TRIP = f"search museum lunch coffee {HELSINKI} --cost route"


def seconds(command: str, cache: str) -> float:
    start = time.perf_counter()
    environment = {**os.environ, "RECOSKQ_CACHE": cache}
    subprocess.run(
        [sys.executable, "-m", "recoskq", *shlex.split(command)], env=environment, check=True, capture_output=True
    )
    return time.perf_counter() - start


def main() -> None:
    for command in (README, SENTENCE, TRIP, "plugins", "--help"):
        with tempfile.TemporaryDirectory() as cache:
            first = seconds(command, cache)
            warm = statistics.median(seconds(command, cache) for _ in range(7))
        print(f"first {first:5.2f} s, warm {warm:5.2f} s  {command}")


if __name__ == "__main__":
    main()
