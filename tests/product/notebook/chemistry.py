from burnfront.chemistry import Mechanism

gas = Mechanism.load("h2o2.yaml")
state = ([1400, 1500, 1600], "4.6 kg/m^3", {"H2": 0.028, "O2": 0.226, "N2": 0.746})
RESULTS = {"step": gas.advance(*state, "1 us"), "properties": gas.properties(*state)}
