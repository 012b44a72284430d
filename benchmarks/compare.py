#!/usr/bin/env python3
"""Times sqlveil against DBHub, MCP Toolbox and server-postgres. See docs/performance.md.

    SQLVEIL_CORPUS=DIR benchmarks/compare.py postgresql://ADMIN:PASSWORD@HOST:PORT

Installs the peers under benchmarks/target, creates databases named sqlveil_bench_* and drops them
at the end. Prints Markdown tables, and draws benchmarks/target/performance.svg.
"""

import argparse
import subprocess
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from harness import LAUNCHER, TARGET, check, contenders, databases, http, report, stdio

PARTS = ["warm", "large", "fresh", "sessionless", "http", "mariadb", "sqlite", "check"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("postgresql", help="an administrator's URL with no database")
    parser.add_argument("--mariadb", metavar="URL", help="the same for MariaDB; without it, that part is left out")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of calls and launches")
    parser.add_argument("--keep", action="store_true", help="keep the databases for the next run")
    options = parser.parse_args()
    parts, scale = options.only, options.scale

    subprocess.run([LAUNCHER, "--version"], check=True)
    contenders.install()
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgresql = stack.enter_context(databases.Postgresql(options.postgresql, options.keep))
        url = postgresql.pagila()
        servers = contenders.all_for(url, scratch)
        charted = []
        if "warm" in parts:
            with postgresql.writer() as write:
                charted += report.table("PostgreSQL", stdio.warm([*servers, contenders.driver_alone(url)], scale, write))
            report.table("PostgreSQL alone", stdio.postgresql_alone(url, scratch, scale))
        if "large" in parts:
            charted += report.table("A large table", stdio.large(contenders.all_for(postgresql.events(), scratch), scale))
        if "fresh" in parts:
            charted += report.table("A fresh process", stdio.fresh(servers, scale))
        if charted:
            (TARGET / "performance.svg").write_text(report.chart([row for row in charted if "parsed" not in row[0]]))
        if "sessionless" in parts:
            report.table("MCP 2026-07-28", stdio.warm([replace(servers[0], sessionless=True), *servers[1:]], scale))
        if "http" in parts:
            report.table("HTTP", http.throughput(servers, scale))
        if "check" in parts:
            report.table("The command line", check.files(url, scratch, scale))
        if "mariadb" in parts and options.mariadb:
            mariadb = stack.enter_context(databases.Mariadb(options.mariadb, options.keep))
            copy = mariadb.database("pagila", postgresql.portable_pagila())
            report.table("MariaDB", stdio.warm(contenders.all_for(copy, scratch), scale))
        if "sqlite" in parts:
            copy = databases.sqlite(scratch / "pagila.db", postgresql.portable_pagila())
            report.table("SQLite", stdio.warm(contenders.all_for(copy, scratch), scale))


if __name__ == "__main__":
    main()
