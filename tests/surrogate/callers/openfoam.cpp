// The manual's OpenFOAM-style loop, on stand-ins for the solver's types.
#include <cstdlib>
#include <iostream>
#include <vector>

#include "learned.h"

using label = int;
using scalarField = std::vector<double>;
#define forAll(list, i) for (label i = 0; i < label((list).size()); ++i)

struct Error {} FatalError;
#define FatalErrorInFunction std::cerr
Error exit(Error error) { return error; }
void operator<<(std::ostream &, Error) { std::exit(3); }

int main() {
    label cells;
    double deltaT;
    std::cin >> cells >> deltaT;
    scalarField T(cells), rho(cells);
    std::vector<scalarField> Y(BURNFRONT_SPECIES, scalarField(cells)), RR(Y);
    forAll(T, cell) {
        std::cin >> T[cell] >> rho[cell];
        forAll(Y, k) std::cin >> Y[k][cell];
    }
#include "snippet"
    std::cout.precision(17);
    forAll(T, cell) forAll(Y, k) std::cout << RR[k][cell] << ' ';
}
