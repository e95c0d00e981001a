from burnfront.chemistry import Mechanism
from burnfront.detonation import Mixture, cj_sweep, load_case, post_shock, simulate, znd_profile
from burnfront.regimes import FitSettings, analyse_regimes, reduce_features

mixture = Mixture.of(Mechanism.load("h2o2.yaml"), {"H2": 2, "O2": 1, "AR": 7}, "20 kPa")
profile = znd_profile(mixture)
run = simulate(load_case("planar", steps=60, snapshots=4))
analysis = analyse_regimes(run.snapshots, settings=FitSettings("auto"))

RESULTS = {
    "GasState": post_shock(mixture, "1800 m/s"),
    "ChapmanJouguet": profile.cj,
    "ZndProfile": profile,
    "DetonationSweep": cj_sweep(mixture.mechanism, fuel="H2", equivalence_ratio=[0.5, 1]),
    "Run": run,
    "RotatingRun": simulate(load_case("rotating", steps=30, snapshots=2)),
    "Analysis": analysis,
    "Evidence": analysis.evidence,
    "RegimeMap": analysis.regimes,
    "RegimeSizes": analysis.splits[0].statistics.sizes,
    "Reduction": reduce_features(analysis),
}
