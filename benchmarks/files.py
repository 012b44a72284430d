#!/usr/bin/env python3
"""Times aggregates over a 2 GB CSV and a 2 GB Parquet file, through sqlveil and on DuckDB alone.

Usage: benchmarks/files.py FOLDER [ROUNDS]. The files are made in FOLDER unless they are there.
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from harness.client import Client

ROOT = Path(__file__).resolve().parent.parent
ROWS = """SELECT i AS id, (hash(i) % 1000000)::BIGINT AS customer_id,
  ['new', 'paid', 'shipped', 'cancelled'][1 + (hash(i + 1) % 4)::INT] AS status,
  (hash(i + 2) % 100000) / 100 AS total, (1 + hash(i + 3) % 9)::BIGINT AS quantity,
  DATE '2020-01-01' + (hash(i + 4) % 1800)::INT AS placed_on,
  'user' || hash(i + 5) || '@example.com' AS email, md5(i::VARCHAR) AS note
  FROM range(19200000) t(i)"""
FILES = {"orders_csv.csv": "HEADER", "orders_parquet.parquet": "COMPRESSION uncompressed"}
QUERIES = {
    "sums": "SELECT status, count(*), sum(total), sum(quantity) FROM {} GROUP BY status",
    "distinct": "SELECT year(placed_on), count(DISTINCT customer_id) FROM {} GROUP BY 1",
}


class Alone:
    """The same build of DuckDB in a JVM of its own, with no limit and no guard."""

    def __init__(self):
        jar = max(Path.home().glob(".m2/repository/org/duckdb/duckdb_jdbc/*/*.jar"))
        command = ["java", "-cp", jar, ROOT / "benchmarks/harness/DuckdbAlone.java"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def run(self, sql):
        print(" ".join(sql.split()), file=self.process.stdin, flush=True)
        return int(self.process.stdout.readline())


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def timed(process, work):
    cpu, start = cpu_seconds(process), time.perf_counter()
    work()
    return time.perf_counter() - start, cpu_seconds(process) - cpu


def peak_mib(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) // 1024


def main(folder, rounds="5"):
    folder = Path(folder).resolve()
    folder.mkdir(exist_ok=True)
    alone = Alone()
    for name, options in FILES.items():
        if not (folder / name).exists():
            alone.run(f"COPY ({ROWS}) TO '{folder / name}' ({options})")
    launcher = os.environ.get("SQLVEIL", str(ROOT / "sqlveil"))
    with Client([launcher, "serve", "--url", f"files:{folder}"], {}) as guarded:
        guarded.call("orient")
        print("file, query: median seconds (wall, CPU) of sqlveil | of DuckDB alone | their ratio")
        for name in FILES:
            for label, sql in QUERIES.items():
                sides = [
                    (guarded.process, lambda: guarded.call("run_select", sql=sql.format(Path(name).stem)), []),
                    (alone.process, lambda: alone.run(sql.format(f"'{folder / name}'")), []),
                ]
                for turn in range(1 + int(rounds)):  # The first warms up, and the order alternates.
                    for process, work, times in sides[::-1] if turn % 2 else sides:
                        times.append(timed(process, work))
                ours, theirs = ([statistics.median(each) for each in zip(*times[1:])] for _, _, times in sides)
                print(f"{name}, {label}: {ours[0]:.2f} {ours[1]:.2f} | {theirs[0]:.2f} {theirs[1]:.2f}"
                      f" | {ours[0] / theirs[0]:.2f} {ours[1] / theirs[1]:.2f}", flush=True)
        print(f"peak resident MiB: {peak_mib(guarded.process)} | {peak_mib(alone.process)}")
    alone.process.stdin.close()
    alone.process.wait()


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
