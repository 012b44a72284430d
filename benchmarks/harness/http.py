"""Times point selects over HTTP on the loopback address, with wrk as the clients."""

import json
import os
import secrets
import socket
import subprocess
import time
import urllib.request
from contextlib import ExitStack, contextmanager
from pathlib import Path

from .client import HANDSHAKE, encode
from .queries import POINT

CLIENTS = [1, 8, 64]
WARM_UP_SECONDS = 20
SECONDS = 5
SERIAL = 987654321
SCRIPT = Path(__file__).with_suffix(".lua")


def throughput(contenders, scale):
    with ExitStack() as stack:
        runs = {each.name: stack.enter_context(serving(each)) for each in contenders if each.http}
        for run in runs.values():
            run(8, WARM_UP_SECONDS * scale)
        for clients in CLIENTS:
            results = {name: run(clients, SECONDS * scale) for name, run in runs.items()}
            yield f"Clients: {clients}", "calls/s", {name: rate for name, (rate, _) in results.items()}
            yield f"Clients: {clients}, 99th percentile", "ms", {name: p99 for name, (_, p99) in results.items()}


@contextmanager
def serving(contender):
    """Gives a function of clients and seconds, which returns calls a second and the 99th percentile."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}/mcp"
    token = secrets.token_hex(16)
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    if contender.name == "sqlveil":
        headers["Authorization"] = "Bearer " + token
    process = subprocess.Popen([*contender.command, *contender.http, str(port)],
                               env={**os.environ, **contender.environment, "SQLVEIL_TOKEN": token},
                               stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        session = handshake(process, url, headers)
        headers["MCP-Protocol-Version"] = HANDSHAKE["protocolVersion"]
        if session:
            headers["Mcp-Session-Id"] = session
        post(url, headers, encode(method="notifications/initialized"))
        arguments = contender.arguments(POINT.sql(SERIAL), POINT.rows)
        body = encode(id=SERIAL, method="tools/call", params={"name": contender.tool, "arguments": arguments})
        yield lambda clients, seconds: wrk(url, headers, body.decode(), clients, seconds)
    finally:
        process.terminate()
        process.wait()


def handshake(process, url, headers):
    while process.poll() is None:
        try:
            return post(url, headers, encode(id=0, method="initialize", params=HANDSHAKE)).get("Mcp-Session-Id")
        except urllib.error.URLError as failure:
            if not isinstance(failure.reason, ConnectionRefusedError):
                raise
            time.sleep(0.1)
    raise SystemExit(f"{process.args[0]} did not start")


def post(url, headers, body):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(urllib.request.Request(url, body, headers)) as response:
        return response.headers


def wrk(url, headers, body, clients, seconds):
    options = [option for name, value in headers.items() for option in ("-H", f"{name}: {value}")]
    first_serial = time.time_ns() // 1000 % 10**11
    output = subprocess.check_output(
        ["wrk", "-t1", f"-c{clients}", f"-d{max(1, round(seconds))}", "--timeout=10", "-s", SCRIPT, *options, url,
         "--", body, str(SERIAL), str(first_serial)], text=True)
    result = json.loads(output.splitlines()[-1])
    if result["failed"]:
        raise SystemExit(f"{result['failed']} calls to {url} gave no row")
    return result["rate"], result["p99"]
