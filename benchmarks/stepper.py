"""Times steps for another process, with whichever burnfront is on the path.

Its arguments are a mechanism, its phase and a file of states. For each line of JSON with a step,
its tolerances and a file, it saves the fractions there and prints the CPU time for each cell.
"""

import json
import signal
import sys
import time

import numpy as np

from burnfront.chemistry import CellError, Mechanism

_PATIENCE = 4
"""CPU seconds, after which a step counts as failed: it may take minutes to say so itself."""


def _give_up(*_):
    raise TimeoutError


if __name__ == "__main__":
    signal.signal(signal.SIGVTALRM, _give_up)
    gas = Mechanism.load(sys.argv[1], sys.argv[2] or None)
    states = list(np.load(sys.argv[3]).values())
    gas.advance(*states, 0, "pressure")
    for line in sys.stdin:
        dt, rtol, atol, file = json.loads(line)
        signal.setitimer(signal.ITIMER_VIRTUAL, _PATIENCE)
        # With a timer set, the process's clock moves only in whole ticks.
        started = time.thread_time()
        try:
            _, Y = gas.advance(*states, dt, "pressure", rtol, atol)
        except (CellError, TimeoutError):
            Y = np.full_like(states[2], np.nan)
        seconds = time.thread_time() - started
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        np.save(file, Y)
        print(seconds / len(Y), flush=True)
