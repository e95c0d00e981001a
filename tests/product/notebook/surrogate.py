"""A stored surrogate, once used, and its check on a short planar wave."""

import warnings

from burnfront.detonation import load_case, simulate
from burnfront.surrogate import Surrogate, check

model = Surrogate.load(SAMPLES / "surrogate/format1.model")  # noqa: F821
with warnings.catch_warnings(action="ignore"):
    data = simulate(load_case("planar", overdrive=1.2, steps=100, snapshots=3)).snapshots
    model.advance(1500, 4.6, [0.028, 0, 0, 0.226, 0, 0, 0, 0, 0, 0.746], "10 ns")
    RESULTS = {"surrogate": model, "audit": model.audit, "check": check(model, data)}
