"""Runs one job: `python -m benchmarks.worker MODULE FUNCTION SIZE REPEATS FILE`.

The shortest time goes to FILE. A job that takes over ten seconds is not repeated.
"""

import json
import sys
import time
from importlib import import_module
from pathlib import Path

module, function, size, repeats, file = sys.argv[1:]
job, times = getattr(import_module(module), function), []
while len(times) < int(repeats) and sum(times[:1]) < 10 and sum(times[1:]) < 0.5:
    started = time.perf_counter()
    job(json.loads(size))
    times.append(time.perf_counter() - started)
Path(file).write_text(json.dumps(min(times)))
