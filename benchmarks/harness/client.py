"""An MCP client over stdio that does as little as it can, so that the server is what is timed."""

import json
import os
import re
import subprocess
import time
from pathlib import Path

HANDSHAKE = {"protocolVersion": "2025-06-18", "capabilities": {},
             "clientInfo": {"name": "benchmark", "version": "1"}}
SESSIONLESS = {"io.modelcontextprotocol/protocolVersion": "2026-07-28",
               "io.modelcontextprotocol/clientCapabilities": {},
               "io.modelcontextprotocol/clientInfo": HANDSHAKE["clientInfo"]}


class Client:
    """A fresh server process that has answered `initialize` and `tools/list`."""

    def __init__(self, command, environment, stderr=None, sessionless=False):
        self.sent = 0
        self.meta = {"_meta": SESSIONLESS} if sessionless else {}
        self.started = time.perf_counter()
        self.process = subprocess.Popen(command, env={**os.environ, **environment}, bufsize=1 << 20,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr)
        self.request("initialize", **HANDSHAKE)
        self.send(encode(method="notifications/initialized"))
        self.request("tools/list")
        self.start_ms = self.age_ms()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.stdin.close()
        self.process.terminate()
        self.process.wait()

    def age_ms(self):
        return (time.perf_counter() - self.started) * 1000

    def send(self, line):
        os.write(self.process.stdin.fileno(), line)

    def request(self, method, **params):
        """Sets `line`, `ms` (until the reply's last byte) and `parsed_ms` (until it is parsed)."""
        self.sent += 1
        line = encode(id=self.sent, method=method, params=params)
        start = time.perf_counter()
        self.send(line)
        self.line = self.process.stdout.readline()
        self.ms = (time.perf_counter() - start) * 1000
        if not self.line:
            raise SystemExit(f"{self.process.args[0]} ended before it answered {method}")
        reply = json.loads(self.line)
        self.parsed_ms = (time.perf_counter() - start) * 1000
        if "result" not in reply or reply["result"].get("isError"):
            raise SystemExit(f"{self.process.args[0]} failed on {params}: {self.line[:1000]}")
        return reply["result"]

    def call(self, tool, **arguments):
        return self.request("tools/call", name=tool, arguments=arguments, **self.meta)

    def resident_mib(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1024

    def cpu_ms(self):
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(each.read_text().split()[0]) for each in threads) / 1e6


def encode(**message):
    return json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n"
