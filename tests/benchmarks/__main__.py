"""Runs every benchmark, or those named: `python -m tests.benchmarks table history`."""

import subprocess
import sys
from pathlib import Path

names = sys.argv[1:] or [
    path.stem
    for path in sorted(Path(__file__).parent.glob("[a-z]*.py"))
    if "\ndef main(" in path.read_text("utf-8")
]
failed = []
for name in names:
    print(f"\n== {name}", flush=True)
    # Each has a process of its own, so that none inherits another's memory or caches.
    if subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}"], check=False).returncode:
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
