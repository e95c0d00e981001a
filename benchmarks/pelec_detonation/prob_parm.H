#pragma once

#include <AMReX_REAL.H>
#include <vector>

struct ProbParmDevice
{
  // A row for each cell along x: density, velocity, temperature, mass fractions; in CGS.
  const amrex::Real* profile = nullptr;
};

struct ProbParmHost
{
  std::vector<amrex::Real> profile;
};
