// The manual's AMReX-style loop, on stand-ins for the solver's types.
#include <cstdlib>
#include <iostream>
#include <vector>

#include "learned.h"

enum { URHO, UTEMP, UFS, COMPONENTS = UFS + BURNFRONT_SPECIES };

namespace amrex {
struct Box {
    int nx, ny, nz;
};

// As in AMReX, each component is one block, with i running fastest.
struct Array4 {
    double *data;
    Box box;
    double &operator()(int i, int j, int k, int n) const {
        return data[i + box.nx * (j + box.ny * (k + box.nz * n))];
    }
};

template <class Body> void LoopOnCpu(Box box, Body const &body) {
    for (int k = 0; k < box.nz; k++)
        for (int j = 0; j < box.ny; j++)
            for (int i = 0; i < box.nx; i++) body(i, j, k);
}

void Abort(const char *message) {
    std::cerr << message;
    std::exit(3);
}
}  // namespace amrex

int main() {
    int cells;
    double dt;
    std::cin >> cells >> dt;
    std::vector<double> values(cells * COMPONENTS);
    for (double &value : values) std::cin >> value;
    const amrex::Box box{cells / 4, 2, 2};
    const amrex::Array4 state{values.data(), box};
#include "snippet"
    std::cout.precision(17);
    for (double value : values) std::cout << value << ' ';
}
