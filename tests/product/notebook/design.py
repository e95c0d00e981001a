from burnfront import design
from burnfront.grain import Tube

ranges = {"outer_radius": ("50 mm", "50 mm"), "core_radius": ("10 mm", "49 mm")}
space = design.DesignSpace.of(design.Family(Tube), ranges)
spec = design.DatabaseSpec(space, design.Requirement(limit=15), designs=40, curves=True)
table = design.build_database(spec)
training = design.train(table, "paper")
brief = design.Brief(
    target=design.Requirement(limit=30),
    ranges={"outer_radius": 0.023, "length": 0.2},
    shapes=["tube"],
    effort=0.05,
)
found = design.optimize(brief)

RESULTS = {
    "DesignTable": table,
    "Curves": table.curves,
    "Training": training,
    "Score": training.held_out,
    "DesignModel": training.model,
    "Prediction": design.Prediction(training.model, table.designs),
    "Redesign": design.redesign(training.model, Tube(outer_radius=0.05, core_radius=0.02)),
    "Optimization": found,
    "Candidate": found.designs[0],
}
