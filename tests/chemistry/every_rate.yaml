# An invented mechanism with one reaction of each supported kind. Its numbers mean nothing.
units: {length: cm, quantity: mol, activation-energy: cal/mol}

phases:
- name: gas
  thermo: ideal-gas
  species:
  - h2o2.yaml/species: [H2, H, O, O2, OH, H2O, HO2, H2O2, AR]
  - airNASA9.yaml/species: [N2, N, NO]
  kinetics: gas
  state: {T: 300, P: 1 atm}

reactions:
- equation: H + O2 <=> O + OH
  rate-constant: {A: 3.0e+15, b: -0.4, Ea: 16000}
- equation: N + NO <=> N2 + O
  rate-constant: {A: 3.0e+13, b: 0, Ea: 350}
  duplicate: true
- equation: N + NO <=> N2 + O
  rate-constant: {A: -2.0e+12, b: 0.1, Ea: 900}
  negative-A: true
  duplicate: true
- equation: H2 + 0.5 O2 => H2O
  rate-constant: {A: 2.0e+11, b: 0, Ea: 30000}
  orders: {H2: 0.7, O2: 1.3}
- equation: 2 H2O2 => 2 H2O + O2
  rate-constant: {A: 2.0e+9, b: 0, Ea: 30000}
  orders: {H2O2: 1.5, H2: -0.3}
  negative-orders: true
  nonreactant-orders: true
- equation: H2 + 0.5 O2 <=> OH + H
  rate-constant: {A: 2.0e+9, b: 0, Ea: 50000}
- equation: 2 O + M <=> O2 + M
  type: three-body
  rate-constant: {A: 1.0e+17, b: -1, Ea: 0}
  efficiencies: {H2: 2.5, H2O: 15, AR: 0}
- equation: 2 H + H2O <=> H2 + H2O
  rate-constant: {A: 6.0e+19, b: -1.2, Ea: 0}
- equation: H + O (+M) <=> OH (+M)
  type: falloff
  low-P-rate-constant: {A: 5.0e+17, b: -1, Ea: 0}
  high-P-rate-constant: {A: 1.0e+12, b: 0.2, Ea: 100}
- equation: H + O2 (+M) <=> HO2 (+M)
  type: falloff
  low-P-rate-constant: {A: 6.0e+20, b: -1.7, Ea: 500}
  high-P-rate-constant: {A: 1.5e+12, b: 0.6, Ea: 0}
  Troe: {A: 0.8, T3: 1.0e-30, T1: 1.0e+30}
  efficiencies: {H2O: 11}
- equation: 2 OH (+AR) <=> H2O2 (+AR)
  type: falloff
  low-P-rate-constant: {A: 2.0e+18, b: -0.9, Ea: -1700}
  high-P-rate-constant: {A: 7.0e+13, b: -0.4, Ea: 0}
  Troe: {A: 0.7, T3: 90, T1: 1700, T2: 5000}
- equation: N + O (+M) <=> NO (+M)
  type: falloff
  low-P-rate-constant: {A: 7.0e+16, b: -0.5, Ea: 0}
  high-P-rate-constant: {A: 1.0e+12, b: 0, Ea: 0}
  SRI: {A: 0.5, B: 800, C: 1000, D: 1.1, E: 0.05}
- equation: H + HO2 (+M) <=> 2 OH (+M)
  type: chemically-activated
  low-P-rate-constant: {A: 7.0e+13, b: 0, Ea: 300}
  high-P-rate-constant: {A: 1.0e+9, b: 0.3, Ea: 100}
  SRI: {A: 0.4, B: 700, C: 900}
- equation: H2 + O <=> H + OH
  type: pressure-dependent-Arrhenius
  rate-constants:
  - {P: 0.1 atm, A: 4.0e+4, b: 2.7, Ea: 6300}
  - {P: 1 atm, A: 5.0e+4, b: 2.6, Ea: 6000}
  - {P: 1 atm, A: 1.0e+10, b: 0.5, Ea: 9000}
  - {P: 30 atm, A: 9.0e+4, b: 2.5, Ea: 5500}
- equation: H2 + OH <=> H + H2O
  type: Chebyshev
  temperature-range: [290, 3600]
  pressure-range: [0.005 atm, 200 atm]
  data:
  - [11.0, 0.3, -0.05]
  - [1.5, 0.1, 0.02]
  - [0.2, -0.03, 0.01]
  - [0.04, 0.01, -0.002]
- equation: H + OH (+M) <=> H2O (+M)
  type: linear-Burke
  colliders:
  - name: M
    type: pressure-dependent-Arrhenius
    rate-constants:
    - {P: 0.01 atm, A: 4.0e+15, b: -2.0, Ea: 0}
    - {P: 1 atm, A: 3.0e+17, b: -2.0, Ea: 50}
    - {P: 1000 atm, A: 9.0e+19, b: -1.9, Ea: 200}
  - name: N2
    efficiency: {A: 1.2, b: 0.02, Ea: 30}
  - name: H2O
    efficiency: {A: 8.0, b: 0.1, Ea: -100}
    type: falloff
    low-P-rate-constant: {A: 1.0e+23, b: -2, Ea: 0}
    high-P-rate-constant: {A: 2.0e+13, b: 0.2, Ea: 0}
    Troe: {A: 0.6, T3: 200, T1: 3000}
  - name: AR
    efficiency: {A: 0.6, b: 0, Ea: 0}
    type: Chebyshev
    temperature-range: [290, 3600]
    pressure-range: [0.0001 atm, 10000 atm]
    data:
    - [11.0, 1.3]
    - [-0.8, 0.1]
