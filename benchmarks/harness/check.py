"""Times `sqlveil check` on files of one query each, against a snapshot of Pagila's schema, and `query`."""

import os
import subprocess
import time
from statistics import median

from . import LAUNCHER
from .queries import JOIN, POINT, PROSE

RUNS = 5


def files(url, scratch, scale):
    environment = {**os.environ, "XDG_STATE_HOME": str(scratch)}
    snapshot = scratch / "schema.json"
    snapshot.write_bytes(subprocess.check_output([LAUNCHER, "schema", "snapshot"],
                                                 env={**environment, "DATABASE_URL": url}))
    for count in [1, 10_000]:
        folder = scratch / f"queries-{count}"
        folder.mkdir()
        for number in range(1, count + 1):
            (folder / f"{number}.sql").write_text([POINT, JOIN, PROSE][number % 3].sql(number))
        yield f"`check`, files: {count:,}", "ms", timed(["check", folder, "--schema", snapshot], environment, scale)
    yield "`query`, a point select", "ms", timed(["query", POINT.sql(1)], {**environment, "DATABASE_URL": url}, scale)


def timed(arguments, environment, scale):
    times = []
    for _ in range(max(1, int(RUNS * scale))):
        start = time.perf_counter()
        subprocess.run([LAUNCHER, *arguments], env=environment, check=True, capture_output=True)
        times.append((time.perf_counter() - start) * 1000)
    return {"sqlveil": median(times)}
