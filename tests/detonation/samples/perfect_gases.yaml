description: Two inert gases of constant heat capacity, with gamma = 7/5 and 5/3.
phases:
- {name: gas, thermo: ideal-gas, species: [HEAVY, LIGHT], kinetics: gas, reactions: none}
species:
- name: HEAVY
  composition: {N: 2}
  thermo: {model: NASA7, temperature-ranges: [10, 20000], data: [[3.5, 0, 0, 0, 0, -1000, 3]]}
- name: LIGHT
  composition: {He: 1}
  thermo: {model: NASA7, temperature-ranges: [10, 20000], data: [[2.5, 0, 0, 0, 0, 9000, 1]]}
