"""Programs for the quantities that follow from a cell's state at one instant."""

from burnfront.chemistry import thermo
from burnfront.chemistry.cell import Cell, cell_program
from burnfront.chemistry.codegen.expressions import Dual, Real, partials_of, sqrt, total
from burnfront.chemistry.codegen.program import Program
from burnfront.chemistry.kinetics import Kinetics, molar_production


def _mass_production(kinetics: Kinetics, cell: Cell) -> list[Real]:
    concentrations = [cell.rho * amount for amount in thermo.amounts_of(kinetics.species, cell.Y)]
    rates = molar_production(kinetics, cell.T, total(concentrations), concentrations)
    return thermo.fractions_of(kinetics.species, rates)


def rates_program(kinetics: Kinetics) -> Program:
    """Each species' production rate [kg/m³/s]."""
    return cell_program(len(kinetics.species), lambda cell: _mass_production(kinetics, cell))


def jacobian_program(kinetics: Kinetics) -> Program:
    """The derivatives of each production rate in turn, by T, density and each fraction."""

    def derivatives(cell: Cell) -> list[Real]:
        T, rho, *Y = (Dual(value, {index: 1.0}) for index, value in enumerate(cell.values()))
        rates = _mass_production(kinetics, Cell(T, rho, Y))
        return [partials_of(rate).get(index, 0.0) for rate in rates for index in range(2 + len(Y))]

    return cell_program(len(kinetics.species), derivatives)


def properties_program(kinetics: Kinetics) -> Program:
    """The fields of `GasProperties`, in order."""

    def mixture(cell: Cell) -> list[Real]:
        amounts = thermo.amounts_of(kinetics.species, cell.Y)
        state = thermo.properties(kinetics.species, cell.T)
        gas_constant = total(amounts) * thermo.GAS_CONSTANT
        enthalpy = thermo.energy(state, cell.T, amounts, "pressure")
        cp = thermo.heat_capacity(state, amounts, "pressure")
        cv, flow_work = cp - gas_constant, gas_constant * cell.T
        sound_speed = sqrt(cp / cv * flow_work)
        return [cell.rho * flow_work, enthalpy - flow_work, enthalpy, cv, cp, sound_speed]

    return cell_program(len(kinetics.species), mixture)
