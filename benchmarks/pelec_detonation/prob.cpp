#include <fstream>
#include <iterator>

#include "prob.H"

extern "C" void amrex_probinit(const int*, const int*, const int*, const amrex::Real*, const amrex::Real*)
{
  std::string path;
  amrex::ParmParse("prob").get("profile", path);
  std::ifstream file(path);
  auto& profile = PeleC::prob_parm_host->profile;
  profile.assign(std::istream_iterator<amrex::Real>(file), {});
  AMREX_ALWAYS_ASSERT(!profile.empty());
  PeleC::h_prob_parm_device->profile = profile.data();
}

void pc_prob_close() {}
void PeleC::problem_post_init() {}
void PeleC::problem_post_timestep() {}
void PeleC::problem_post_restart() {}
