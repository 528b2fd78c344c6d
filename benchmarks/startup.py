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
SUM = "--cost type4:phi1=1,phi2=1"


def seconds(command: str, cache: str) -> float:
    start = time.perf_counter()
    environment = {**os.environ, "RECOSKQ_CACHE": cache}
    subprocess.run(
        [sys.executable, "-m", "recoskq", *shlex.split(command)], env=environment, check=True, capture_output=True
    )
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryDirectory() as other_cache:
        for command, folder in (
            (f"search sushi park {HELSINKI} --similarity exact {SUM}", other_cache),
            (f"search sushi park {HELSINKI} --similarity exact", cache),
            (f"search sushi art kids {HELSINKI}", cache),
            (f"search noodles boozer kiddies {HELSINKI}", cache),
        ):
            print(f"first {seconds(command, folder):6.2f} s  {command}")
        for command in (
            f"search sushi art kids {HELSINKI}",
            f"search noodles boozer kiddies {HELSINKI}",
            f'search "two museums and some fresh bread" {HELSINKI}',
            f"search sushi art kids {HELSINKI} --similarity exact",
            "plugins",
            "--help",
        ):
            print(f"warm  {statistics.median(seconds(command, cache) for _ in range(7)):6.2f} s  {command}")


if __name__ == "__main__":
    main()
