"""Measures the page's delay and the server's memory while 50 clients search at once.

Usage: python3 benches/web/load.py PATH/TO/klique

Needs Linux, for /proc.
"""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

CLIENTS = 50
SEARCH_SECONDS = 5
REST_SECONDS = 5
LISTS = Path(__file__).parents[2] / "examples/lists"


def ask(host: str, method: str, path: str, body: bytes = b"") -> tuple[str, bytes]:
    """The reply's Location and its body."""
    connection = HTTPConnection(host)
    connection.request(method, path, body)
    reply = connection.getresponse()
    content = reply.read()
    connection.close()
    if reply.status >= 300:
        raise RuntimeError(f"{path}: {content!r}")
    return reply.getheader("Location", ""), content


def skeleton(route: str, list_name: str, host: str, seed: int) -> bool:
    path = f"/api/skeleton/{route}&time={SEARCH_SECONDS}&seed={seed}"
    _, lines = ask(host, "POST", path, (LISTS / list_name).read_bytes())
    return bool(json.loads(lines.splitlines()[-1])["score"])


def shapeshifter(host: str, seed: int) -> bool:
    game, _ = ask(host, "POST", f"/api/shapeshifter?level=100&seed={seed}")
    _, line = ask(host, "POST", f"{game}/solve?time={SEARCH_SECONDS}")
    ask(host, "DELETE", game)
    return "moves" in json.loads(line)


def resident_mib(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("VmRSS:")[1].split()[0]) / 1024


def measure(host: str, pid: int, search: Callable[[str, int], bool]) -> str:
    before = peak = resident_mib(pid)
    delays = []
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(search, host, seed) for seed in range(CLIENTS)]
        while not all(client.done() for client in clients):
            started = time.perf_counter()
            ask(host, "GET", "/")
            delays.append(1000 * (time.perf_counter() - started))
            peak = max(peak, resident_mib(pid))
            time.sleep(0.02)
    time.sleep(REST_SECONDS)
    return (
        f"{sum(client.result() for client in clients)} of {CLIENTS} have an answer; "
        f"page {statistics.median(delays):.1f} ms median, {max(delays):.0f} ms at worst; "
        f"memory {before:.0f}, {peak:.0f} at peak, then {resident_mib(pid):.0f} MiB"
    )


def main() -> None:
    rounds: dict[str, Callable[[str, int], bool]] = {
        "make, 30 words": partial(skeleton, "make?size=", "space.csv"),
        "solve, 200 words on 15x15": partial(skeleton, "solve?size=15", "nature.txt"),
        "ShapeShifter, level 100": shapeshifter,
    }
    command = [sys.argv[1], "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            host = urlsplit(server.stdout.readline()).netloc
            for name, search in rounds.items():
                print(f"{name}: {measure(host, server.pid, search)}", flush=True)
        finally:
            server.kill()


if __name__ == "__main__":
    main()
