"""Times servers over stdio. They take turns call by call, so that a disturbance hits all alike."""

import itertools
import random
import re
import subprocess
import time
from collections import defaultdict
from contextlib import ExitStack
from statistics import median

from . import REFERENCE
from .queries import AGGREGATE, JOIN, POINT, PROSE, TOP, WIDE

# How many calls are timed; as many again go first and are not.
CALLS = {POINT: 2000, JOIN: 600, WIDE: 200, PROSE: 200}
FIRST_CALLS = [POINT, JOIN, POINT, JOIN, POINT] * 3 + [POINT, JOIN, POINT, JOIN, WIDE]
LARGE_CALLS = 15
LAUNCHES = 9
THINKING_SECONDS = 1

serials = itertools.count(1)
order = random.Random(1)


def in_turn(contenders):
    return order.sample(list(contenders), len(contenders))


def warm(contenders, scale, write=None):
    """Yields (measure, unit, value by server). `write(n)` commits on the database server and returns n."""
    with ExitStack() as stack:
        clients = {each: stack.enter_context(each.start()) for each in contenders}
        for query, calls in CALLS.items():
            calls = max(1, int(calls * scale))
            rounds(clients, query, calls, serials)
            received, parsed = rounds(clients, query, calls, serials)
            yield query.name, "ms", received
            if query.rows < 1000:
                yield query.name + ", repeated", "ms", rounds(clients, query, calls, itertools.repeat(1))[0]
            else:
                yield query.name + ", parsed by the client", "ms", parsed
        if write:
            calls = max(1, int(CALLS[JOIN] * scale))
            yield POINT.name + ", between writes", "ms", rounds(clients, POINT, calls, (write(n) for n in serials))[0]
        yield "Memory after the run", "MiB", {each.name: client.resident_mib() for each, client in clients.items()
                                              if each.name != REFERENCE}


def large(contenders, scale):
    """Queries whose time is the engine's, unless a server keeps it from working in parallel."""
    with ExitStack() as stack:
        clients = {each: stack.enter_context(each.start()) for each in contenders}
        for query in AGGREGATE, TOP:
            rounds(clients, query, 1, serials)
            yield query.name, "ms", rounds(clients, query, max(1, int(LARGE_CALLS * scale)), serials)[0]


def rounds(clients, query, calls, numbers):
    received, parsed = defaultdict(list), defaultdict(list)
    for number in itertools.islice(numbers, calls):
        sql = query.sql(number)
        for each in in_turn(clients):
            each.select(clients[each], sql, query.rows)
            received[each.name].append(clients[each].ms)
            parsed[each.name].append(clients[each].parsed_ms)
    return medians(received), medians(parsed)


def fresh(contenders, scale):
    """A new process each time: asked at once, and after the pause in which a model writes a query."""
    taken = defaultdict(lambda: defaultdict(list))
    for _ in range(max(1, int(LAUNCHES * scale))):
        for each in in_turn(contenders):
            with each.start() as client:
                taken["Start to `tools/list`"][each.name].append(client.start_ms)
                each.select(client, POINT.sql(next(serials)), POINT.rows)
                taken["Start to the first rows"][each.name].append(client.age_ms())
            with each.start() as client:
                time.sleep(THINKING_SECONDS)
                calls = []
                for query in FIRST_CALLS:
                    each.select(client, query.sql(next(serials)), query.rows)
                    calls.append(client.ms)
                taken["First call, after a pause"][each.name].append(calls[0])
                taken["First 20 calls, in all"][each.name].append(sum(calls))
    for measure, samples in taken.items():
        yield measure, "ms", medians(samples)


def postgresql_alone(url, scratch, scale):
    """The mean latency of each query through pgbench, with no server in between."""
    for query, calls in CALLS.items():
        script = scratch / "pgbench.sql"
        script.write_text(query.sql(1))
        report = subprocess.check_output(
            ["pgbench", "-n", "-t", str(max(1, int(calls * 5 * scale))), "-f", script, url], text=True)
        yield query.name, "ms", {"pgbench": float(re.search(r"latency average = ([\d.]+)", report)[1])}


def medians(samples):
    return {name: median(values) for name, values in samples.items()}
