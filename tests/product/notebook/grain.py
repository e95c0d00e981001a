from burnfront.grain import Cone, Grain, Moon, Tube, burn_back, summarize

cone = Cone(outer_radius="40 mm", forward_radius="8 mm", aft_radius="15 mm")
solid = burn_back(Grain(shape=cone, length="150 mm"))

RESULTS = {
    "BurnBack": burn_back(Moon(outer_radius="40 mm", core_radius="10 mm", offset="12 mm")),
    "GrainBurnBack": solid,
    "Stations": solid.stations(),
    "Stations at a depth": solid.stations().at("5 mm"),
    "Summary": summarize(Tube, {"outer_radius": "40 mm", "core_radius": [0.01, 0.02, 0.05]}),
}
