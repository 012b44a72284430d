"""How each server is installed, started and asked."""

import json
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable
from urllib.parse import unquote, urlsplit

from . import LAUNCHER, REFERENCE, ROOT, TARGET
from .client import Client

PEERS = TARGET / "peers"
PACKAGES = {
    "@bytebase/dbhub": "1.4.0",
    "@toolbox-sdk/server-linux-x64": "1.12.0",
    "@modelcontextprotocol/server-postgres": "0.6.2",
}
MAX_ROWS = 1000


@dataclass(eq=False)
class Contender:
    name: str
    command: list
    environment: dict
    tool: str
    count_rows: Callable
    stdio: list = field(default_factory=list)
    http: list | None = None  # The port follows these arguments.
    arguments: Callable = lambda sql, rows: {"sql": sql}
    sessionless: bool = False  # Whether its calls are of MCP 2026-07-28.

    def start(self):
        return Client(self.command + self.stdio, self.environment, subprocess.DEVNULL, self.sessionless)

    def select(self, client, sql, rows):
        """Fails unless every row came back."""
        found = self.count_rows(client.call(self.tool, **self.arguments(sql, rows)))
        if found != rows:
            raise SystemExit(f"{self.name} gave {found} rows, not {rows}, for {sql}")


def install():
    node = shutil.which("node") and subprocess.check_output(["node", "--version"], text=True)
    if not node or int(node[1:].split(".")[0]) < 24:
        raise SystemExit("The peers need Node.js 24 or newer on the PATH.")
    PEERS.mkdir(parents=True, exist_ok=True)
    (PEERS / "package.json").write_text(json.dumps({"private": True, "dependencies": PACKAGES}))
    subprocess.run(["npm", "install", "--silent", "--no-audit", "--no-fund"], cwd=PEERS, check=True)


def all_for(url, scratch):
    """Every server that can read this database, sqlveil first."""
    contenders = [sqlveil(url, scratch), dbhub(url, scratch), toolbox(url)]
    return contenders + [server_postgres(url)] if url.startswith("postgres") else contenders


def sqlveil(url, scratch):
    """Default masks, scanning, schema check and audit. Only the size of a reply is raised."""
    policy = scratch / "policy.yaml"
    policy.write_text("max_response_chars: 262144\n")
    environment = {"DATABASE_URL": url.replace("sqlite://", "sqlite:"),
                   "XDG_STATE_HOME": str(scratch), "XDG_CACHE_HOME": str(scratch)}
    return Contender("sqlveil", [LAUNCHER, "serve", "--policy", policy], environment, "run_select",
                     lambda result: len(result["structuredContent"]["rows"]), http=["--http"],
                     arguments=lambda sql, rows: {"sql": sql, "limit": rows} if rows > 100 else {"sql": sql})


def dbhub(url, scratch):
    config = scratch / f"dbhub-{urlsplit(url).scheme}-{Path(urlsplit(url).path).stem}.toml"
    config.write_text(f'[[sources]]\nid = "main"\ndsn = {json.dumps(url)}\n\n[[tools]]\nname = "execute_sql"\n'
                      f'source = "main"\nreadonly = true\nmax_rows = {MAX_ROWS}\n')
    return Contender("DBHub", [PEERS / "node_modules/.bin/dbhub", "--config", config], {"DBHUB_HOST": "127.0.0.1"},
                     "execute_sql", lambda result: len(first_text(result)["data"]["statements"][0]["rows"]),
                     stdio=["--transport", "stdio"], http=["--transport", "http", "--port"])


def toolbox(url):
    parts = urlsplit(url)
    engine = {"postgresql": "postgres", "mariadb": "mysql"}.get(parts.scheme, parts.scheme)
    settings = {"DATABASE": parts.path} if engine == "sqlite" else {
        "HOST": parts.hostname, "PORT": str(parts.port or (5432 if engine == "postgres" else 3306)),
        "DATABASE": parts.path[1:], "USER": unquote(parts.username), "PASSWORD": unquote(parts.password or "")}
    return Contender("Toolbox", [PEERS / "node_modules/@toolbox-sdk/server-linux-x64/bin/toolbox", "--prebuilt",
                                 engine, "--disable-version-check", "--disable-reload"],
                     {f"{engine.upper()}_{key}": value for key, value in settings.items()}, "execute_sql",
                     lambda result: len(result["content"]), stdio=["--stdio"], http=["--port"])


def server_postgres(url):
    return Contender("server-postgres", [PEERS / "node_modules/.bin/mcp-server-postgres", url], {}, "query",
                     lambda result: len(first_text(result)))


def driver_alone(url):
    """No peer: it shows what is left of a call when sqlveil's own work is taken out."""
    parts = urlsplit(url)
    jdbc = (f"jdbc:postgresql://{parts.hostname}:{parts.port or 5432}{parts.path}"
            f"?user={parts.username}&password={parts.password or ''}&binaryTransfer=false")
    [jar] = ROOT.glob("target/launcher/app/lib/postgresql-*.jar")
    command = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", jar,
               ROOT / "benchmarks/harness/DriverAlone.java", jdbc]
    return Contender(REFERENCE, command, {}, "query", lambda result: len(result["structuredContent"]))


def first_text(result):
    return json.loads(result["content"][0]["text"])
