"""Times the tools of a `recoskq mcp` of its own, through the SDK's client. Needs the `mcp` extra.

python benchmarks/assistant.py [--repeats 100] [--at Ateneum] [-- FLAGS OF recoskq mcp]

A call's time includes the client's check of the reply against its schema.
"""

import argparse
import asyncio
import os
import random
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import psutil  # type: ignore[import-untyped]
from mcp import Client, StdioServerParameters
from timing import figure, print_row

WISHES = "sushi art kids coffee museum park beer pizza books hotel pharmacy theatre church bakery souvenirs".split()


def calls_from(at: str) -> dict[str, tuple[str, Callable[[], dict[str, Any]]]]:
    def asker(count: int) -> dict[str, Any]:
        return {"keywords": random.sample(WISHES, count), "at": at}

    return {
        "`search`, three keywords": ("search", lambda: asker(3)),
        "`search`, five alternatives": ("search", lambda: asker(3) | {"top": 5, "diverse": True}),
        "`search`, a timed trip of four": ("search", lambda: asker(4) | {"depart": "2027-01-05T12:00", "end": "start"}),
        "`search_group`, three people": ("search_group", lambda: {"people": [asker(2) for _ in range(3)]}),
        "`locate`": ("locate", lambda: {"text": at}),
        "`list_kinds`": ("list_kinds", dict),
        "`list_kinds`, a keyword": ("list_kinds", lambda: {"keyword": random.choice(WISHES)}),
        "`describe_place`": ("describe_place", lambda: {"place": at}),
    }


async def measure(flags: list[str], at: str, repeats: int) -> None:
    command = StdioServerParameters(command=sys.executable, args=["-m", "recoskq", "mcp", *flags], env=dict(os.environ))
    start = time.perf_counter()
    async with Client(command) as client:
        await client.list_tools()
        print(f"The tools are listed after {time.perf_counter() - start:.1f} s.")
        await client.call_tool("search", {"keywords": WISHES[:3], "at": at})
        print(f"The first search is answered after {time.perf_counter() - start:.1f} s.")
        (server,) = psutil.Process().children()
        print_row("Call", "Median, ms", "The server's CPU time, ms", "Reply, characters", header=True)
        for title, (tool, arguments) in calls_from(at).items():
            await client.call_tool(tool, arguments())
            times, sizes, before = [], [], sum(server.cpu_times()[:2])
            for _ in range(repeats):
                start = time.perf_counter()
                result = await client.call_tool(tool, arguments())
                times.append(1000 * (time.perf_counter() - start))
                text = getattr(result.content[0], "text", "")
                if result.is_error:
                    raise SystemExit(text)
                sizes.append(len(text))
            spent = 1000 * (sum(server.cpu_times()[:2]) - before) / repeats
            print_row(title, *map(figure, (statistics.median(times), spent, statistics.median(sizes))))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=100)
    parser.add_argument("--at", default="Ateneum", help="the name of a place")
    parser.add_argument("flags", nargs="*", default=["--data", "helsinki"])
    chosen = parser.parse_args()
    random.seed(1)
    asyncio.run(measure(chosen.flags, chosen.at, chosen.repeats))
