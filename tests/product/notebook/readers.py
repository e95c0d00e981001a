from burnfront.chemistry import Mechanism, ignition_delays
from burnfront.fields import open_fields, summarise

RESULTS = {
    "summary": summarise(open_fields(SAMPLES / "fields/samples/foam_ascii")),  # noqa: F821
    "ignition delays": ignition_delays(
        Mechanism.load("h2o2.yaml"),
        fuel="H2",
        temperature=range(1000, 1600, 20),
        pressure=[1e5, 1e6],
    ),
}
