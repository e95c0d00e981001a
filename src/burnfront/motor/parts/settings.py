"""What a motor's file holds beside grains, propellant and nozzle."""

import re
from dataclasses import dataclass

from burnfront.errors import InputError
from burnfront.grain.shape import Dimensions
from burnfront.grain.variables import length, quantity, switch
from burnfront.motor.parts.propellant import MAX_PRESSURE


@dataclass(frozen=True, kw_only=True)
class Options(Dimensions):
    """The surroundings, and what is modelled beyond quasi-steady burning."""

    ambient_pressure: float = quantity("pressure", "pressure outside", 0.0, 1e8, 101325.0)
    transient: bool = switch("whether the chamber fills at ignition and empties after burn-out")
    erosive: bool = switch("whether flow along the port is modelled with no erosive coefficient")
    no_erosive: bool = switch("whether erosive coefficients are left unused")


@dataclass(frozen=True, kw_only=True)
class Limits(Dimensions):
    """Past these a firing gets an alert. They change no curve."""

    max_pressure: float = quantity("pressure", "chamber pressure", 0.0, MAX_PRESSURE, 10.3425e6)
    max_mass_flux: float = quantity("mass_flux", "mass flux along the port", 0.0, 1e6, 1406.47)
    min_port_to_throat: float = quantity(
        "fraction", "the aft port's area over the throat's", 0.0, 1e3, 2.0
    )
    max_mach: float = quantity("fraction", "Mach number along the port", 0.0, 100.0, 0.7)
    separation_ratio: float = quantity(
        "fraction", "exit over ambient pressure, below which flow may separate", 0.0, 1.0, 0.4
    )
    max_separated_share: float = quantity(
        "fraction", "share of the burn time for which flow may separate", 0.0, 1.0, 0.05
    )


@dataclass(frozen=True, kw_only=True)
class Hardware(Dimensions):
    """The case, as flight simulators and chamber filling need it."""

    maker: str = "burnfront"
    delays: str = "P"
    """Ejection delays in seconds, as `5-10-15`, or `P` for plugged."""
    dry_mass: float = quantity("mass", "mass without propellant", 0.0, 1e7, 0.0)
    diameter: float = length("outside diameter; 0 for the widest grain's", low=0.0, default=0.0)
    length: float = length("overall length; 0 for the sum of the grains'", low=0.0, default=0.0)
    free_volume: float = quantity("volume", "chamber volume outside the grains", 0.0, 1e4, 0.0)

    def __post_init__(self) -> None:
        super().__post_init__()
        delays = re.sub(r"\s*[-, ]\s*", "-", str(self.delays)[:100].strip().upper())
        if not re.fullmatch(r"(\d+(\.\d+)?|P)(-(\d+(\.\d+)?|P))*", delays):
            raise InputError(f'delays ({self.delays!r:.40}) must be like "5-10-15", or "P".')
        object.__setattr__(self, "delays", delays)


@dataclass(frozen=True, kw_only=True)
class OpenMotorSettings(Dimensions):
    """openMotor's numerical settings. They change nothing here, and go back into a `.ric`."""

    other_keys: str = ""
    """Those of the file's keys that burnfront does not know, as JSON."""
    time_step: float = quantity("time", "time step", 0.0, 1e3, 0.03)
    map_size: int = quantity("count", "pixels across a grain", 0, 1e6, 750)
    web_threshold: float = length("web at which a grain is spent", low=0.0, default=2.54e-5)
    thrust_threshold: float = quantity("fraction", "percent of peak thrust to stop at", 0, 100, 0.1)
