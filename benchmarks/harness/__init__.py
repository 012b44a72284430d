"""What the end-to-end benchmarks share. Python's standard library only."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LAUNCHER = ROOT / "sqlveil"
TARGET = ROOT / "benchmarks" / "target"

# Timed with the servers, but never counted as the best peer.
REFERENCE = "pgjdbc alone"
