#!/usr/bin/env python3
"""Measures schema discovery as an MCP client sees it, over stdio through ./sqlveil.

    SQLVEIL_CORPUS=DIR benchmarks/schema_budgets.py postgresql://ADMIN:PASSWORD@HOST:PORT

Needs psql and jcmd. Creates databases named sqlveil_bench_* on that server and drops them at the
end. Exits with 1 if a budget is missed.
"""

import argparse
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time

from harness import LAUNCHER
from harness.client import Client
from harness.databases import Postgresql

# The question, the tables that it needs, two tables to ask a join path for, and its SQL.
PAGILA_QUESTIONS = [
    ("Which ten customers spent the most?", ["customer", "payment"], None,
     "SELECT c.customer_id, c.first_name, c.last_name, sum(p.amount) AS spent FROM customer c"
     " JOIN payment p USING (customer_id) GROUP BY c.customer_id ORDER BY spent DESC LIMIT 10"),
    ("What is the revenue of each film category?",
     ["payment", "rental", "inventory", "film_category", "category"], ("payment", "category"),
     "SELECT category.name, sum(payment.amount) AS revenue {path} GROUP BY 1 ORDER BY 2 DESC"),
    ("Which five actors appear in the most PG-13 films?", ["actor", "film_actor", "film"], None,
     "SELECT a.actor_id, count(*) AS films FROM actor a JOIN film_actor USING (actor_id)"
     " JOIN film f USING (film_id) WHERE f.rating = 'PG-13' GROUP BY 1 ORDER BY 2 DESC LIMIT 5"),
    ("How many rentals has each store not got back yet?", ["rental", "inventory"], None,
     "SELECT i.store_id, count(*) FROM rental r JOIN inventory i USING (inventory_id)"
     " WHERE r.return_date IS NULL GROUP BY 1 ORDER BY 1"),
    ("Which five countries have the most customers?", ["customer", "address", "city", "country"],
     None,
     "SELECT country.country, count(*) FROM customer JOIN address USING (address_id)"
     " JOIN city USING (city_id) JOIN country USING (country_id) GROUP BY 1 ORDER BY 2 DESC LIMIT 5"),
]

AREAS = "sales billing crm hr ops stock fleet web legal finance support retail lab risk media".split()
THINGS = """account order invoice shipment ticket contract asset vendor device campaign budget claim
policy lead route batch project lease permit audit survey course booking parcel meter quote payment
refund review task""".split()
ASPECTS = """history detail summary note status rule event log link rate plan limit score tag owner
draft queue total type version item line""".split()
TYPES = ["integer", "text", "numeric(12,2)", "timestamptz", "boolean", "date", "varchar(80)"]


def generated_schema(count):
    """Tables of 12 columns, each with a comment and two foreign keys. Seeded."""
    rng = random.Random(1)
    names = [f"{a}_{t}_{s}" for a in AREAS for t in THINGS for s in ASPECTS]
    names += [f"{a}_{t}" for a in AREAS for t in THINGS]
    names = rng.sample(names, count)
    sql = ["CREATE TABLE probe (id int PRIMARY KEY, n int); INSERT INTO probe VALUES (1, 1);"]
    for i, name in enumerate(names):
        columns = ["id int PRIMARY KEY", "amount numeric(12,2)"]
        columns += [f"{names[j]}_id int REFERENCES {names[j]}" for j in rng.sample(range(i), min(i, 2))]
        columns += [f"{thing}_{rng.choice(ASPECTS)} {rng.choice(TYPES)}" for thing in rng.sample(THINGS, 8)]
        subject = "chargebacks" if i == count // 2 else rng.choice(THINGS) + "s"
        sql.append(f"CREATE TABLE {name} ({', '.join(columns)});")
        sql.append(f"COMMENT ON TABLE {name} IS 'Holds the {subject} of the {rng.choice(AREAS)} team';")
    return "\n".join(sql), names


class Server(Client):
    """A fresh process with at most 256 MB of heap. Counts tool calls and bytes of reply text."""

    def __init__(self, url, home):
        super().__init__([LAUNCHER, "serve"], {"DATABASE_URL": url, "XDG_CACHE_HOME": home, "XDG_STATE_HOME": home,
                                               "SQLVEIL_JAVA_OPTS": "-Xmx256m"})
        self.calls = self.bytes = 0

    def call(self, tool, **arguments):
        result = super().call(tool, **arguments)
        self.calls += 1
        self.bytes += len(result["content"][0]["text"].encode())
        return result["structuredContent"]

    def milliseconds(self, tool, **arguments):
        self.call(tool, **arguments)
        return self.ms

    def live_heap_megabytes(self):
        histogram = subprocess.run(["jcmd", str(self.process.pid), "GC.class_histogram"],
                                   text=True, check=True, stdout=subprocess.PIPE).stdout
        return int(histogram.split()[-1]) / 1e6


missed = []


def report(what, value, unit, budget=None):
    over = budget is not None and value > budget
    limit = "" if budget is None else f"  (budget {budget:g}{', MISSED' if over else ''})"
    print(f"{what:<58}{round(value, 2):>9g} {unit}{limit}", flush=True)
    if over:
        missed.append(what)


def answer(server, question, needed, ends, sql):
    """Fails unless the replies taught every table that the SQL needs."""
    taught = {hit["name"] for hit in server.call("search_schema", query=question)["results"]}
    if ends:
        assert taught >= set(ends), (question, taught)
        path = server.call("get_join_path", **dict(zip(["from", "to"], ends)))["paths"][0]["sql"]
        taught |= set(re.findall(r"(?:FROM|JOIN) (\w+)", path))
        sql = sql.format(path=path)
    assert taught >= set(needed), (question, taught)
    assert server.call("run_select", sql=sql)["rows"], question


def analyst(databases, home):
    with Server(databases.pagila(), home) as first:
        report("tools/list", len(first.line), "bytes", 6000)
        first.call("orient")
        for question in PAGILA_QUESTIONS:
            answer(first, *question)
    script, names = generated_schema(1000)
    with Server(databases.database("1000", script), home) as second:
        answer(second, "How much did we lose to chargebacks?", [names[500]], None,
               f"SELECT sum(amount) FROM {names[500]}")
    report("Six questions", first.calls + second.calls, "calls", 15)
    report("Six questions, reply text", first.bytes + second.bytes, "bytes", 25000)


def scale(databases, home):
    large_url = databases.database("10000", generated_schema(10000)[0])
    small_url = databases.database("10", generated_schema(10)[0])
    rng = random.Random(2)

    def question():
        return "Which {}s have the highest {} {} for each {} in {}?".format(
            *(rng.choice(words) for words in [THINGS, THINGS, ASPECTS, THINGS, AREAS]))

    def start_to_first_search(cache):
        with Server(large_url, cache) as server:
            server.call("search_schema", query=question())
            return server.age_ms() / 1000

    caches = [tempfile.mkdtemp(dir=home) for _ in range(3)]
    report("10,000 tables: launch to first search, no cache",
           statistics.median(map(start_to_first_search, caches)), "s", 5)
    report("10,000 tables: launch to first search, cached",
           statistics.median(map(start_to_first_search, caches)), "s", 5)
    with Server(large_url, home) as large, Server(small_url, home) as small:
        large.call("orient")
        report("10,000 tables: orient", large.bytes, "bytes", 4096)
        large.call("search_schema", query=question())
        times = sorted(large.milliseconds("search_schema", query=question()) for _ in range(300))
        report("10,000 tables: search, median of 300", times[150], "ms", 10)
        report("10,000 tables: search, 95th percentile", times[285], "ms")
        paused = []
        for _ in range(5):
            time.sleep(3)
            paused.append(large.milliseconds("search_schema", query=question()))
        report("10,000 tables: search after a 3 s pause, median of 5", statistics.median(paused), "ms", 10)
        queries = {large: [], small: []}
        for i in range(2000):
            for server, taken in queries.items():
                taken.append(server.milliseconds("run_select", sql=f"SELECT n AS n{i} FROM probe WHERE id = 1"))
        report("10 tables: new point select, median of 2,000", statistics.median(queries[small]), "ms")
        report("10,000 tables: the same, interleaved", statistics.median(queries[large]), "ms")
        report("10,000 tables: live heap", large.live_heap_megabytes(), "MB", 256)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("server", help="a PostgreSQL URL with no database")
    parser.add_argument("--only", choices=["analyst", "scale"])
    parser.add_argument("--keep", action="store_true", help="keep the databases for the next run")
    options = parser.parse_args()
    subprocess.run([LAUNCHER, "--version"], check=True)
    with Postgresql(options.server, options.keep) as databases, tempfile.TemporaryDirectory() as home:
        for part in [analyst, scale]:
            if options.only in (None, part.__name__):
                part(databases, home)
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
