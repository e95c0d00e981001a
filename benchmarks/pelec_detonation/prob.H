// A PeleC problem for CPUs: a planar wave that starts from the profile in the file `prob.profile`.
#pragma once

#include "PeleC.H"
#include "ProblemSpecificFunctions.H"
#include "prob_parm.H"

using ProblemSpecificFunctions = DefaultProblemSpecificFunctions;

inline void pc_initdata(
  int i, int j, int k, amrex::Array4<amrex::Real> const& state, amrex::GeometryData const&,
  ProbParmDevice const& problem)
{
  const amrex::Real* row = problem.profile + i * (3 + NUM_SPECIES);
  const amrex::Real density = row[0], velocity = row[1], temperature = row[2];
  amrex::Real energy;
  pele::physics::PhysicsType::eos().RTY2E(density, temperature, row + 3, energy);

  state(i, j, k, URHO) = density;
  state(i, j, k, UMX) = density * velocity;
  state(i, j, k, UMY) = state(i, j, k, UMZ) = 0;
  state(i, j, k, UEINT) = density * energy;
  state(i, j, k, UEDEN) = density * (energy + velocity * velocity / 2);
  state(i, j, k, UTEMP) = temperature;
  for (int n = 0; n < NUM_SPECIES; n++) state(i, j, k, UFS + n) = density * row[3 + n];
}

// The ends extrapolate and the sides are periodic, so no boundary needs values.
template <class... Arguments> void bcnormal(Arguments&&...) {}

void pc_prob_close();
