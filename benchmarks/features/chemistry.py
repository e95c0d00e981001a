"""Exact chemistry, steady waves and the flow solver."""

from pathlib import Path

from benchmarks.features import Feature, Peer

MIXTURES = {
    "h2o2.yaml": "H2:2,O2:1,N2:3.76",
    "nDodecane_Reitz.yaml": "c12h26:1,o2:18.5",
}
"""Of 29 and 553 reactions."""
_PHASES = {"nDodecane_Reitz.yaml": "nDodecane_IG"}
_STEP = 1e-8


def write_states(cells):
    import numpy as np

    from benchmarks.reaction_zone import reaction_zone, repeated

    np.savez("states.npz", *repeated(reaction_zone("h2o2.yaml", 100), cells))


def states():
    import numpy as np

    return np.load("states.npz").values()


def step(cells):
    from burnfront.chemistry import Mechanism

    return Mechanism.load("h2o2.yaml").advance(*states(), _STEP)


def step_by_cantera(cells):
    import cantera

    from benchmarks.cantera_loops import advance

    return advance(cantera.Solution("h2o2.yaml"), states(), _STEP)


class Side(int):
    """The points along each of a sweep's three ranges."""

    @property
    def cases(self):
        return self**3


def _sweep(side):
    """Equivalence ratios, pressures and temperatures, as the command spaces them."""
    import numpy as np

    return np.linspace(0.5, 2, side), np.geomspace(1e5, 5e6, side), np.linspace(1000, 2000, side)


def ignite(side):
    from burnfront.chemistry import Mechanism, ignition_delays

    ranges = dict(zip(("equivalence_ratio", "pressure", "temperature"), _sweep(side), strict=True))
    return ignition_delays(Mechanism.load("gri30.yaml"), fuel="CH4", **ranges)


def ignite_by_cantera(side):
    from itertools import product

    from benchmarks.cantera_loops import IGNITION_LOOSEST, methane_delays

    return methane_delays(product(*_sweep(side)), *IGNITION_LOOSEST)


class Gas(str):
    """A mechanism's name, with the options that choose it and its mixture."""

    @property
    def phase(self):
        return f"--phase {_PHASES[self]}" if self in _PHASES else ""

    @property
    def mixture(self):
        return MIXTURES[self]


def _mixture(name):
    from burnfront.chemistry import Mechanism
    from burnfront.detonation import Mixture

    return Mixture.of(Mechanism.load(name, _PHASES.get(name)), MIXTURES[name])


def _solution(name):
    import cantera

    gas = cantera.Solution(name, _PHASES.get(name, ""), transport_model=None)
    gas.TPX = 300, cantera.one_atm, MIXTURES[name]
    return gas


def cj(name):
    from burnfront.detonation import chapman_jouguet

    return chapman_jouguet(_mixture(name)).speed


def cj_by_cantera(name):
    from benchmarks.steady_wave import cj_speed

    return cj_speed(_solution(name))


def znd(name):
    from burnfront.detonation import znd_profile

    return znd_profile(_mixture(name)).induction_length


def znd_by_cantera(name):
    from benchmarks.steady_wave import cj_speed, induction_length

    gas = _solution(name)
    return induction_length(gas, cj_speed(gas))


def check_peer(name):
    """Also compiles the mechanism."""
    assert abs(cj_by_cantera(name) / cj(name) - 1) < 1e-3
    assert abs(znd_by_cantera(name) / znd(name) - 1) < 0.05


def export(name):
    from burnfront.chemistry.export import export_c

    export_c(_mixture(name).mechanism, Path("gas.c"))


def write_reactor(name):
    from burnfront.plugin import write_pele

    write_pele(_mixture(name).mechanism, "reactor")


def rotate(laps):
    from burnfront.detonation import load_case, simulate

    simulate(load_case("rotating", laps=laps, snapshots=5), output="run.nc", restart=True)


def run(resolution):
    from burnfront.detonation import load_case, simulate

    simulate(load_case("stratified", resolution=resolution), output="run.nc", restart=True)


def run_on_page(bench, resolution):
    bench.visit("Regimes")
    bench.choose("Built-in case", "stratified")
    bench.page.get_by_label("Coarse").set_checked(resolution == 2)
    return bench.press("Run the case")


_GASES = tuple(map(Gas, MIXTURES))
_GAS = "-m {0} {0.phase} --mixture {0.mixture}"
FEATURES = (
    Feature(
        "hydrogen step of 10 ns, {:,} cells",
        (100, 30_000),
        write_states,
        step,
        peer=Peer("Cantera", step_by_cantera),
    ),
    Feature(
        "{0.cases:,} GRI-3.0 ignition delays",
        (Side(2), Side(10)),
        None,
        ignite,
        "chemistry ignition -m gri30.yaml --fuel CH4 --phi 0.5..2 --pressure 1bar..50bar "
        "--temperature 1000K..2000K --points {}",
        Peer("Cantera", ignite_by_cantera),
    ),
    Feature(
        "CJ state, {}",
        _GASES,
        check_peer,
        cj,
        f"detonation cj {_GAS}",
        Peer("Cantera and SciPy", cj_by_cantera),
    ),
    Feature(
        "ZND profile, {}",
        _GASES,
        check_peer,
        znd,
        f"detonation znd {_GAS}",
        Peer("Cantera and SciPy", znd_by_cantera),
    ),
    Feature("C source, {}", _GASES, None, export, "chemistry export {0} {0.phase} -o gas.c"),
    Feature(
        "reactor for PeleC, {}",
        _GASES,
        None,
        write_reactor,
        "plugin pele -m {0} {0.phase} -o reactor",
    ),
    # The work grows as the cube of the resolution.
    Feature(
        "run `stratified` at resolution {}",
        (2, 4),
        None,
        run,
        "detonation run stratified --resolution {} -o run.nc --restart",
        page=run_on_page,
    ),
    Feature(
        "rotating wave, {} lap",
        (1,),
        None,
        rotate,
        "detonation run rotating --laps {} --snapshots 5 -o run.nc --restart",
    ),
)
