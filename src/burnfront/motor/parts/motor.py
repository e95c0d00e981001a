"""A whole motor."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from burnfront.errors import InputError
from burnfront.grain import EndBurner, Grain
from burnfront.motor.parts.nozzle import Nozzle
from burnfront.motor.parts.propellant import Propellant
from burnfront.motor.parts.settings import Hardware, Limits, OpenMotorSettings, Options

MAX_GRAINS = 100


@dataclass(frozen=True, kw_only=True)
class Motor:
    """Grains stacked end to end, forward first, and a nozzle. Vary it with `replace`.

    Parameters
    ----------
    grains : list of Grain
    propellant : Propellant
    nozzle : Nozzle
    own_propellants : list, optional
        One for each grain; None stands for the motor's.
    options : Options, optional
    limits : Limits, optional
    hardware : Hardware, optional

    Examples
    --------
    >>> from burnfront.grain import Grain, Tube
    >>> tube = Grain(shape=Tube(outer_radius="23 mm", core_radius="8 mm"), length="77 mm")
    >>> law = BurnLaw(rate="6 mm/s", reference_pressure="5 MPa", exponent=0.35,
    ...               gamma=1.2, temperature="2500 K", molar_mass="25 g/mol")
    >>> motor = Motor(grains=[tube] * 3, propellant=Propellant(density=1700, laws=[law]),
    ...               nozzle=Nozzle(throat_diameter="10 mm", exit_diameter="1 in"))
    """

    name: str = ""
    grains: Sequence[Grain]
    """Kept as a tuple."""
    propellant: Propellant
    nozzle: Nozzle
    own_propellants: Sequence[Propellant | None] = ()
    """Empty, or one for each grain; None stands for the motor's `propellant`."""
    options: Options = field(default=Options())
    limits: Limits = field(default=Limits())
    hardware: Hardware = field(default=Hardware())
    openmotor: OpenMotorSettings = field(default=OpenMotorSettings(), repr=False)
    propellant_files: tuple[Path, ...] = field(default=(), repr=False, compare=False)

    def __post_init__(self) -> None:
        grains, own = tuple(self.grains), tuple(self.own_propellants)
        object.__setattr__(self, "grains", grains)
        object.__setattr__(self, "own_propellants", own if any(own) else ())
        if not 1 <= len(grains) <= MAX_GRAINS:
            raise InputError(f"a motor needs from 1 to {MAX_GRAINS} grains.")
        if any(own) and len(own) != len(grains):
            raise InputError(f"own_propellants has {len(own)} entries for {len(grains)} grains.")
        if not isinstance(self.propellant, Propellant) or not isinstance(self.nozzle, Nozzle):
            raise InputError("a motor needs a Propellant and a Nozzle.")
        for number, grain in enumerate(grains, 1):
            if not isinstance(grain, Grain):
                raise InputError(f"grain {number} has no length; a motor needs whole grains.")
            if number > 1 and isinstance(grain.shape, EndBurner):
                raise InputError(
                    f"grain {number} is an end burner, which would block the gas of the grains "
                    "before it; make it the first."
                )

    @property
    def propellants(self) -> tuple[Propellant, ...]:
        """What each grain is made of."""
        own = self.own_propellants or [None] * len(self.grains)
        return tuple(propellant or self.propellant for propellant in own)

    @property
    def is_erosive(self) -> bool:
        """Whether flow along the port is modelled: on request, or if there are coefficients."""
        has_coefficients = any(propellant.erosive_alpha for propellant in self.propellants)
        return self.options.erosive or (has_coefficients and not self.options.no_erosive)

    @property
    def diameter(self) -> float:
        """The hardware's, or else the widest grain's [m]."""
        return self.hardware.diameter or 2 * max(grain.outer_radius for grain in self.grains)

    @property
    def length(self) -> float:
        """The hardware's, or else the stack's [m]."""
        return self.hardware.length or sum(grain.length for grain in self.grains)

    @property
    def sources(self) -> list[Path]:
        """The drawings, meshes and propellant files that it was read from."""
        drawn = [file for grain in self.grains for file in grain.shape.sources]
        return [*drawn, *self.propellant_files]

    def with_propellants(self, change: Callable[[Propellant], Propellant]) -> "Motor":
        """The same motor with `change` made to each of its propellants."""
        own = [propellant and change(propellant) for propellant in self.own_propellants]
        return replace(self, propellant=change(self.propellant), own_propellants=own)
