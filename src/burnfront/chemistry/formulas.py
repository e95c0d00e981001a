"""Programs for the quantities that follow from a cell's state at one instant."""

from burnfront.chemistry import thermo
from burnfront.chemistry.cell import Cell, cell_program
from burnfront.chemistry.codegen.expressions import Dual, Real, dot, partials_of, sqrt, total
from burnfront.chemistry.codegen.program import Program
from burnfront.chemistry.kinetics import Kinetics, molar_production


def _concentrations(kinetics: Kinetics, cell: Cell) -> list[Real]:
    return [cell.rho * amount for amount in thermo.amounts_of(kinetics.species, cell.Y)]


def rates_program(kinetics: Kinetics) -> Program:
    """Each species' production rate [kg/m³/s]."""

    def rates(cell: Cell) -> list[Real]:
        concentrations = _concentrations(kinetics, cell)
        molar = molar_production(kinetics, cell.T, total(concentrations), concentrations)
        return thermo.fractions_of(kinetics.species, molar)

    return cell_program(len(kinetics.species), rates)


def jacobian_program(kinetics: Kinetics) -> Program:
    """The derivatives of each production rate in turn, by T, density and each fraction."""

    def derivatives(cell: Cell) -> list[Real]:
        # The concentrations' sum is a variable of its own until the end: otherwise each reaction
        # that feels the pressure would carry a derivative for every species.
        concentrations = _concentrations(kinetics, cell)
        state = [cell.T, total(concentrations), *concentrations]
        T, moles, *each = (Dual(value, {index: 1.0}) for index, value in enumerate(state))
        rates = thermo.fractions_of(kinetics.species, molar_production(kinetics, T, moles, each))
        per_fraction = thermo.amounts_of(kinetics.species, [cell.rho] * len(each))
        values: list[Real] = []
        for partials in map(partials_of, rates):
            by_T, by_moles, *by_each = (partials.get(index, 0.0) for index in range(len(state)))
            values += [by_T, dot(state[1:], [by_moles, *by_each]) / cell.rho]
            values += [x * (by_moles + own) for x, own in zip(per_fraction, by_each, strict=True)]
        return values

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
