"""A GRI-3.0 surrogate against exact chemistry, both through the plug-in, in planar flames.

python -m benchmarks.surrogate_foam MODEL OPENFOAM [PHI ...]

OPENFOAM is the folder of an installation. The equivalence ratios are 0.6, 1 and 1.4 by default.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.foam_runs import activate
from benchmarks.planar_flame import PlanarFlame
from burnfront.plugin import build_openfoam
from burnfront.surrogate import Surrogate


def main(folder, path, openfoam, *ratios):
    activate(Path(openfoam).absolute())
    model, built = Surrogate.load(path), {}
    for phi in map(float, ratios or (0.6, 1, 1.4)):
        flame, runs = PlanarFlame.lit(model.mechanism, phi, folder / "start"), []
        for name, surrogate in (("exact", None), ("learned", model)):
            if name not in built:
                built[name] = flame.case.copy(folder / name)
                build_openfoam(folder / name, enable=True, surrogate=surrogate)
            runs.append(flame.burn(folder / "run", built[name]))
        exact, learned = runs
        peaks = ", ".join(
            f"peak {name} {learned.peaks[name] / peak - 1:+.2%}"
            for name, peak in exact.peaks.items()
        )
        print(
            f"phi {phi:g}, {exact.speed:.3f} m/s: speed {learned.speed / exact.speed - 1:+.2%}, "
            f"{peaks}; chemistry {exact.chemistry_seconds / learned.chemistry_seconds:.1f}× and "
            f"the whole run {exact.seconds / learned.seconds:.1f}× as fast",
            flush=True,
        )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch), *sys.argv[1:])
