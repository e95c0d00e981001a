"""What an adiabatic cell keeps, and how to restore it after an inexact step."""

from collections.abc import Sequence

from burnfront.chemistry import thermo
from burnfront.chemistry.cell import Cell
from burnfront.chemistry.codegen.expressions import Real, dot, maximum, total
from burnfront.chemistry.codegen.linear import factorise
from burnfront.chemistry.thermo import Hold, Species


def elements_in(species: Sequence[Species], amounts: Sequence[Real]) -> list[Real]:
    """The amount of each element, in the unit of `amounts`."""
    return [dot(atoms, amounts) for atoms in zip(*(one.atoms for one in species), strict=True)]


def element_shares(
    species: Sequence[Species], weights: Sequence[Real], wanted: Sequence[Real]
) -> list[Real]:
    """Each species' Σ atoms·λ, for the λ at which `weights` times these hold `wanted` elements."""
    by_element = list(zip(*(one.atoms for one in species), strict=True))
    matrix = []
    for element, atoms in enumerate(by_element):
        row = {
            other: dot((a * b for a, b in zip(atoms, other_atoms, strict=True)), weights)
            for other, other_atoms in enumerate(by_element)
        }
        # The matrix is singular for pure water, and for an element that is absent.
        row[element] = maximum(1e-200, row[element] + row[element] * 1e-14)
        matrix.append(row)
    multipliers = factorise(matrix).solve(wanted)
    return [dot(one.atoms, multipliers) for one in species]


def with_elements_of(
    species: Sequence[Species], amounts: Sequence[Real], original: Sequence[Real]
) -> list[Real]:
    """The amounts nearest to `amounts`, in relative terms, that hold `original`'s elements.

    Each is scaled, so absent species stay absent and traces stay traces.
    """
    amounts = [maximum(amount, 0.0) for amount in amounts]
    lost = [before - after for before, after in zip(original, amounts, strict=True)]
    shares = element_shares(species, amounts, elements_in(species, lost))
    return [maximum(0.0, x + x * share) for x, share in zip(amounts, shares, strict=True)]


def held_by(species: Sequence[Species], cell: Cell, hold: Hold) -> Real:
    """Density, or pressure over the gas constant."""
    moles = total(thermo.amounts_of(species, cell.Y))
    return cell.rho if hold == "volume" else cell.rho * moles * cell.T


def density_at(held: Real, moles: Real, T: Real, hold: Hold) -> Real:
    """The inverse of `held_by`."""
    return held if hold == "volume" else held / (moles * T)


def conserving(
    species: Sequence[Species],
    original: Cell,
    amounts: Sequence[Real],
    T: Real,
    hold: Hold,
    iterations: int,
) -> Cell:
    """The cell near `amounts` and `T` with `original`'s elements and energy, and no negative Y."""
    before = thermo.amounts_of(species, original.Y)
    energy = thermo.energy_at(species, original.T, before, hold)
    after = with_elements_of(species, amounts, before)
    for _ in range(iterations):
        T = thermo.newton_temperature(species, T, after, energy, hold)
    density = density_at(held_by(species, original, hold), total(after), T, hold)
    return Cell(T, density, thermo.fractions_of(species, after))
