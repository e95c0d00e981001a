"""Exact chemistry for many cells at once."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from burnfront.chemistry import files, formulas, stiff_step
from burnfront.chemistry.batch import Batch, Fractions, GasProperties, Step, species_index
from burnfront.chemistry.codegen.program import Program
from burnfront.chemistry.from_cantera import describe
from burnfront.chemistry.kinetics import Kinetics
from burnfront.chemistry.stiff_step import step_program
from burnfront.chemistry.thermo import Hold
from burnfront.errors import InputError, located, unknown
from burnfront.runtime.threads import thread_count
from burnfront.store import PathLike

# The methods that run kernels import them: Numba is slow to load, and equilibrium needs none.
if TYPE_CHECKING:
    from burnfront.chemistry.codegen.native import NativeCode
    from burnfront.chemistry.drivers import Cells, Floats

_HOLDS = get_args(Hold)
_REACTIONS_IN_A_BLOCK = 200_000
"""Cells times reactions that a thread takes at once: about a quarter of a millisecond of rates."""


@lru_cache
def _tolerances(rtol: float, atol: float) -> Floats:
    """A row for a cell's first try, and for each retry."""
    tightest = (stiff_step.TIGHTEST_RTOL, stiff_step.TIGHTEST_ATOL)
    if not (tightest[0] <= rtol <= 0.1 and tightest[1] <= atol <= 0.1):
        raise InputError("rtol must lie from 1e-13 to 0.1, and atol from 1e-100 to 0.1.")
    first = np.minimum((rtol, atol), (stiff_step.LOOSEST_RTOL, stiff_step.LOOSEST_ATOL))
    factors = stiff_step.TIGHTENING ** np.arange(1 + stiff_step.RETRIES)
    return np.maximum(np.outer(factors, first), tightest)


@dataclass(frozen=True)
class Mechanism:
    """An ideal-gas mechanism. Each kernel is generated on first use, and cached on disk.

    Its methods take the state of many cells. One value stands for all cells.

    T : (cells,)
        Temperature in K, or text with a unit.
    rho : (cells,)
        Density in kg/m³, or text with a unit.
    Y : (cells, species), or dict
        Mass fractions, in the order of `species` or by name. They sum to one.

    Examples
    --------
    >>> gas = Mechanism.load("h2o2.yaml")
    >>> Y = {"H2": 0.028, "O2": 0.226, "N2": 0.746}
    >>> rates = gas.production_rates([1500, 1600], 4.6, Y)
    >>> T, Y = gas.advance("1500 K", "4.6 kg/m^3", Y, dt="1 us")
    """

    name: str
    kinetics: Kinetics = field(repr=False)
    text: str = field(repr=False, compare=False)
    """The whole mechanism in Cantera's YAML."""
    _compiled: dict[Any, NativeCode] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    @classmethod
    def load(cls, name: Any, phase: str | None = None, thermo: PathLike | None = None) -> Mechanism:
        """Read Cantera YAML, Chemkin, an OpenFOAM case's folder or a `cantera.Solution`.

        Parameters
        ----------
        name : path or cantera.Solution
            It may also name a file that ships with Cantera, such as `"gri30.yaml"`.
        phase : str, optional
            By default, the file's first.
        thermo : path, optional
            The thermodynamic data of a Chemkin file that has none of its own.
        """
        return cls(*files.load(name, phase, thermo))

    def __reduce__(self) -> tuple[Any, ...]:
        """Machine code stays behind: another process loads its own from the cache."""
        return type(self), (self.name, self.kinetics, self.text)

    @classmethod
    def from_text(cls, name: str, text: str) -> Mechanism:
        """The mechanism that gave this `text`, to the last bit."""
        with located(name):
            return cls(name, describe(files.phase_from_text(text)), text)

    @cached_property
    def species(self) -> tuple[str, ...]:
        """The species' names, in the order of Y."""
        return tuple(one.name for one in self.kinetics.species)

    def species_index(self, name: str) -> int:
        """Where a species stands in `species`. Letter case matters only if it tells two apart."""
        with located(self.name):
            return species_index(self.species, name)

    @property
    def weights(self) -> Floats:
        """Molar masses [kg/kmol], (species,)."""
        return np.array([one.weight for one in self.kinetics.species])

    def atoms(self, element: str) -> Floats:
        """How many atoms of an element, such as `"C"`, each species holds, (species,)."""
        if element not in self.kinetics.elements:
            return np.zeros(len(self.species))
        column = self.kinetics.elements.index(element)
        return np.array([one.atoms[column] for one in self.kinetics.species])

    def solution(self) -> Any:
        """A new `cantera.Solution` of this mechanism, for equilibrium."""
        return files.own_phase(self.text)

    def production_rates(self, T: ArrayLike, rho: ArrayLike, Y: Fractions) -> Floats:
        """Each species' net rate of production [kg/m³/s], (cells, species)."""
        return self._evaluate(formulas.rates_program, (len(self.species),), T, rho, Y)

    def jacobian(self, T: ArrayLike, rho: ArrayLike, Y: Fractions) -> Floats:
        """Derivatives of the production rates by T, rho and each Y, (cells, species, 2 + species).

        The fractions count as independent: changing one does not rescale the others.
        """
        shape = (len(self.species), 2 + len(self.species))
        return self._evaluate(formulas.jacobian_program, shape, T, rho, Y)

    def properties(self, T: ArrayLike, rho: ArrayLike, Y: Fractions) -> GasProperties:
        """Pressure, energy, enthalpy, heat capacities and the speed of sound, in SI."""
        values = self._evaluate(formulas.properties_program, (6,), T, rho, Y)
        return GasProperties(*np.moveaxis(values, -1, 0))

    def advance(
        self,
        T: ArrayLike,
        rho: ArrayLike,
        Y: Fractions,
        dt: ArrayLike,
        hold: Hold = "volume",
        rtol: float = 1e-6,
        atol: float = 1e-12,
    ) -> Step:
        """Adiabatic cells after a step. Elements and energy are kept; no fraction is negative.

        Parameters
        ----------
        T, rho, Y
            Temperature [K], density [kg/m³] and mass fractions, as `Mechanism` describes.
        dt : float, (cells,) or text
            The step in s, or with a unit.
        hold : "volume" or "pressure"
            What stays constant.
        rtol, atol : float
            Tolerances on each mass fraction. Any above 3e-4 and 1e-7 act as those.

        Examples
        --------
        >>> gas = Mechanism.load("h2o2.yaml")
        >>> T, Y = gas.advance(1500, 4.6, {"H2": 0.028, "O2": 0.226, "N2": 0.746}, "1 us")
        """
        batch = Batch.of(self.species, T, rho, Y)
        ended = self.step_batch(batch, batch.time_steps(dt), hold, rtol, atol)
        return batch.step(ended, np.zeros(len(batch), bool))

    def step_batch(
        self, batch: Batch, steps: Floats, hold: Hold, rtol: float, atol: float
    ) -> Cells:
        """`advance` for cells and steps that are already checked and flat."""
        import burnfront.chemistry.drivers as drivers

        if hold not in _HOLDS:
            raise unknown("hold", str(hold), _HOLDS)
        tolerances = _tolerances(float(rtol), float(atol))
        ended, code = batch.empty_like(), self.compiled(step_program, hold)
        entries = tuple(code.entries.values())
        arguments = (entries, code.slots, batch.cells, steps, tolerances, ended)
        # Lanes idle at a block's end, so blocks are as long as the threads' balance allows.
        block = self._block // 8
        if len(batch) > block:
            threads = thread_count()
            share = len(batch) // (8 * threads) if threads > 1 else len(batch)
            block = max(block, min(share, 4 * self._block))
        batch.run(partial(drivers.advance, *arguments), block)
        return ended

    def compiled(self, build: Callable[..., Program], *arguments: object) -> NativeCode:
        """The machine code of `build(self.kinetics, *arguments)`."""
        key = (build, *arguments)
        if key not in self._compiled:
            from burnfront.chemistry.codegen.native import compile_program

            if build is not formulas.properties_program:
                files.require_reactions(self.name, self.kinetics)
            # Another thread may be running its own copy already, which must stay loaded.
            self._compiled.setdefault(key, compile_program(build, self.kinetics, *arguments))
        return self._compiled[key]

    @cached_property
    def _block(self) -> int:
        return max(_REACTIONS_IN_A_BLOCK // (len(self.kinetics.reactions) + 4) // 64, 8) * 64

    def _evaluate(
        self, build: Callable[..., Program], shape: tuple[int, ...], *state: Any
    ) -> Floats:
        import burnfront.chemistry.drivers as drivers

        batch = Batch.of(self.species, *state)
        code = self.compiled(build)
        out = np.empty((len(batch), math.prod(shape)))
        work = partial(drivers.evaluate, code.entries["evaluate"], code.slots, batch.cells, out)
        batch.run(work, self._block)
        return out.reshape(batch.shape + shape)
