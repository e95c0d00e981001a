"""Exact chemistry, steady waves and the flow solver."""

from pathlib import Path

from benchmarks.features import Feature, Peer

MIXTURES = {
    "h2o2.yaml": "H2:2,O2:1,N2:3.76",
    "gri30.yaml": "CH4:1,O2:2",
    "nDodecane_Reitz.yaml": "c12h26:1,o2:18.5",
}
"""Of 29, 325 and 553 reactions."""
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

    gas = cantera.Solution("h2o2.yaml")
    reactor = cantera.IdealGasReactor(gas, clone=False)
    network = cantera.ReactorNet([reactor])
    network.rtol, network.atol = 1e-6, 1e-12
    for gas.TDY in zip(*states(), strict=True):
        reactor.syncState()
        network.initial_time = 0
        network.advance(_STEP)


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
        (100, 10_000, 100_000),
        write_states,
        step,
        peer=Peer("Cantera", step_by_cantera),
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
    # The work grows as the cube of the resolution.
    Feature(
        "run `stratified` at resolution {}",
        (2, 4, 8.6),
        None,
        run,
        "detonation run stratified --resolution {} -o run.nc --restart",
        page=run_on_page,
        page_sizes=(2, 4),
    ),
)
