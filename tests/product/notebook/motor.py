from burnfront import motor as m

examples = SAMPLES.parent / "examples"  # noqa: F821
bates = m.read_motor(examples / "bates.toml")
fire = m.read_static_fire(examples / "static_fire.csv")
RESULTS = {
    "Firing": m.simulate(bates),
    "StaticFire": fire,
    "Comparison": m.compare(m.simulate(bates), fire),
    "Calibration": m.calibrate(bates, fire),
    "Reduction": m.reduce_log(fire),
    "Characterization": m.characterize([(bates, fire)]),
    "SizedNozzle": m.size_nozzle(bates, peak_pressure="6 MPa"),
    "Scatter": m.scatter(bates, runs=10),
}
