"""Loads a `recoskq serve` of its own over loopback. Needs the `serve` extra, and Linux for the memory and CPU figures.

python benchmarks/serving.py [--seconds 10] [--new-keywords 100000] [--similarity hybrid]

Requests are sent on a schedule and timed from when they were due, so a stalled server cannot hide its queue.
"""

import argparse
import asyncio
import os
import random
import re
import statistics
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from pathlib import Path

import uvloop
from processes import request, server, status_and_length

WISHES = (
    "sushi art kids coffee museum park beer pizza vegan books hotel pharmacy toilets theatre burger church shoes "
    "cinema library bakery bank playground nightlife history souvenirs supermarket bar restaurant tram flowers"
).split()
CONNECTIONS = 64

Send = Callable[[bytes], Awaitable[int]]


def search(keywords: list[str] | str, **options: object) -> bytes:
    position = {"lat": random.uniform(60.165, 60.178), "lon": random.uniform(24.936, 24.953)}
    return request("POST", "search", {"keywords": keywords, **position, **options})


def ordinary() -> bytes:
    return search(random.sample(WISHES, 3))


def novel() -> bytes:
    return search([*random.sample(WISHES, 2), "".join(random.choices("abcdefghijklmnopqrstuvwxyz", k=10))])


def new_sentences() -> list[bytes]:
    """The development set's sentences that have a wish. Each is new to the server, and so are most of their phrases."""
    lines = (Path(__file__).parents[1] / "models/data/dev/sentences.tsv").read_text("utf-8").splitlines()
    return [search(re.sub(r"\[(.*?)\|.*?\]", r"\1", line[3:])) for line in lines if "|w:" in line]


def hard() -> bytes:
    return search(WISHES, cost="type4:phi1=1", top=20, min_similarity=0.1, weights=[1, 20, 1])


async def connect(port: int) -> Send:
    """A client that costs a small part of what the server does, since they share the machine."""
    idle: asyncio.Queue[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = asyncio.Queue()
    for _ in range(CONNECTIONS):
        idle.put_nowait(await asyncio.open_connection("127.0.0.1", port))

    async def send(message: bytes) -> int:
        reader, writer = connection = await idle.get()
        writer.write(message)
        status, length = status_and_length(await reader.readuntil(b"\r\n\r\n"))
        await reader.readexactly(length)
        idle.put_nowait(connection)
        return status

    return send


async def paced(port: int, messages: list[bytes], rate: float) -> str:
    send, outcomes = await connect(port), list[tuple[int, float]]()

    async def timed(message: bytes, due: float) -> None:
        outcomes.append((await send(message), time.perf_counter() - due))

    start = time.perf_counter()
    async with asyncio.TaskGroup() as tasks:
        for number, message in enumerate(messages):
            await asyncio.sleep(max(0.0, (due := start + number / rate) - time.perf_counter()))
            tasks.create_task(timed(message, min(due, time.perf_counter())))
    cuts = statistics.quantiles([1000 * seconds for _, seconds in outcomes], n=100, method="inclusive")
    statuses = dict(Counter(status for status, _ in outcomes))
    achieved = len(messages) / (time.perf_counter() - start)
    return f"{achieved:,.0f} a second, median {cuts[49]:.1f} ms, p99 {cuts[98]:.1f} ms, statuses {statuses}"


async def flat_out(port: int, messages: list[bytes], allowed: tuple[int, ...] = (200,)) -> float:
    """Requests a second."""
    send, waiting, start = await connect(port), iter(messages), time.perf_counter()

    async def work() -> None:
        for message in waiting:
            if (status := await send(message)) not in allowed:
                raise SystemExit(f"The server answered {status}.")

    await asyncio.gather(*(work() for _ in range(8)))
    return len(messages) / (time.perf_counter() - start)


def megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def cpu_seconds(pid: int) -> float:
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")


async def measure(pid: int, port: int, seconds: int, new_keywords: int) -> None:
    def many(make: Callable[[], bytes], count: int) -> list[bytes]:
        return [make() for _ in range(count)]

    await flat_out(port, many(ordinary, 300))
    before = cpu_seconds(pid)
    print("1,000 a second, 3 keywords:", await paced(port, many(ordinary, 1000 * seconds), 1000))
    print(f"  server CPU: {(cpu_seconds(pid) - before) / seconds:.2f} ms a request")
    print(f"flat out: {await flat_out(port, many(ordinary, 1000 * seconds)):,.0f} a second")
    # The first of them load the model and compile the trips' solver.
    sentences = random.sample(every := new_sentences(), len(every))
    await flat_out(port, sentences[:200], allowed=(200, 422))
    print(f"new sentences, flat out: {await flat_out(port, sentences[200:], allowed=(200, 422)):,.0f} a second")
    mixed = [novel() if number % 50 == 0 else ordinary() for number in range(1000 * seconds)]
    print("1,000 a second, 1 in 50 with a new keyword:", await paced(port, mixed, 1000))
    beside, slow = await asyncio.gather(
        paced(port, many(ordinary, 200 * seconds), 200), paced(port, many(hard, 4 * seconds), 4)
    )
    print(f"200 a second beside 4 hard searches a second: {beside}\n  the hard ones: {slow}")
    print(f"memory: {megabytes(pid):.0f} MB")
    for tenth in range(1, 11 if new_keywords else 0):
        rate = await flat_out(port, many(novel, new_keywords // 10))
        print(f"  after {tenth * (new_keywords // 10):,} new keywords: {megabytes(pid):.0f} MB, {rate:,.0f} a second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=10, help="of each paced run")
    parser.add_argument("--new-keywords", type=int, default=100_000, help="requests that each bring one")
    parser.add_argument("--similarity", default="hybrid")
    arguments = parser.parse_args()
    random.seed(0)
    with server("--data", "helsinki", "--similarity", arguments.similarity) as (pid, port):
        limit = 120 + 10 * arguments.seconds + arguments.new_keywords / 30
        uvloop.run(asyncio.wait_for(measure(pid, port, arguments.seconds, arguments.new_keywords), limit))


if __name__ == "__main__":
    main()
