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

// PeleC covers no cell, so this steps two forced cells by itself, the second of them covered.
// It prints their states before and after, for a comparison of reactors.
void PeleC::problem_post_init()
{
  const amrex::Box box({0, 0}, {1, 0});
  amrex::FArrayBox state(box, NVAR), source(box, NVAR), work(box);
  amrex::IArrayBox mask(box);
  const auto now = state.array(), rate = source.array();
  amrex::Real dt = 2e-7, time = 0;
  for (int i = 0; i < 2; i++) {
    pc_initdata(i, 0, 0, now, geom.data(), *h_prob_parm_device);
    for (int n = 0; n < NVAR; n++) rate(i, 0, 0, n) = 0.02 * (n % 3) * now(i, 0, 0, n) / dt;
    rate(i, 0, 0, UEINT) = 1e6 / dt;
    mask.array()(i, 0, 0) = i == 0 ? 1 : -1;
  }
  const auto print = [&] {
    for (int i = 0; i < 2; i++) {
      amrex::Print().SetPrecision(12)
        << "forced cell: " << now(i, 0, 0, UTEMP) << " " << now(i, 0, 0, UEINT) << " "
        << now(i, 0, 0, UFS + H2O_ID) << " " << now(i, 0, 0, UFS + OH_ID) << "\n";
    }
  };
  print();
  reactor->react(
    box, state.array(UFS), source.array(UFS), state.array(UTEMP), state.array(UEINT),
    source.array(UEINT), work.array(), mask.array(), dt, time);
  print();
}

void pc_prob_close() {}
void PeleC::problem_post_timestep() {}
void PeleC::problem_post_restart() {}
