"""The MUSCL–Hancock scheme along one line of cells, as formulas for the code generator.

Energy here is thermal: it leaves out each species' constant chemical part, which therefore
travels exactly with the species. `u` lies along the line and `v` across it.
"""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from burnfront.chemistry.codegen.expressions import (
    Real,
    absolute,
    maximum,
    minimum,
    sqrt,
    total,
    where_less,
)

_LEAST_FACE_SHARE = 0.05
"""A cell's profile is flat if it would leave a face less of its density, pressure or energy."""


class Bulk(NamedTuple):
    """The state of a cell or a face, apart from its composition."""

    rho: Real
    u: Real
    v: Real
    p: Real
    e: Real
    """Thermal energy [J/kg]."""
    gamma: Real

    def sound_speed(self) -> Real:
        return sqrt(self.gamma * self.p / self.rho)

    def conserved(self) -> list[Real]:
        """Mass, the two momenta and energy, for each unit of volume."""
        energy = self.e + (self.u * self.u + self.v * self.v) / 2
        return [self.rho, self.rho * self.u, self.rho * self.v, self.rho * energy]

    def flux(self) -> list[Real]:
        mass, along, across, energy = (self.u * amount for amount in self.conserved())
        return [mass, along + self.p, across, energy + self.u * self.p]


def limited(before: Real, after: Real) -> Real:
    """Van Leer's monotonised central slope, from the differences on a cell's two sides."""
    central = (before + after) / 2
    rising = minimum(2 * minimum(before, after), central)
    falling = maximum(2 * maximum(before, after), central)
    return maximum(rising, 0.0) + minimum(falling, 0.0)


def faces(cells: Sequence[Bulk], ratio: Real, steepness: Real) -> tuple[Bulk, Bulk]:
    """The states at the two faces of the middle of three cells, half a step on.

    `ratio` is dt/dx; `steepness` scales every slope, and zero gives first order.
    """
    cell = cells[1]
    sound_speed = cell.sound_speed()
    impedance, softness = cell.rho * sound_speed, 1 / (sound_speed * sound_speed)
    # Energy over pressure is constant in a perfect gas, and varies slowly in any other.
    stiffness = [one.rho * one.e / one.p for one in cells]

    def waves(side: int) -> list[Real]:
        rho, u, v, p = (b - a for a, b in zip(cells[side][:4], cells[side + 1][:4], strict=True))
        change = stiffness[side + 1] - stiffness[side]
        return [p + impedance * u, p - impedance * u, rho - p * softness, v, change]

    forward, backward, entropy, dv, dk = (
        limited(*pair) * steepness for pair in zip(waves(0), waves(1), strict=True)
    )
    dp, du, k = (forward + backward) / 2, (forward - backward) / (2 * impedance), stiffness[1]
    values = [cell.rho, cell.u, cell.v, cell.p, k]
    slopes = [entropy + dp * softness, du, dv, dp, dk]
    forcing = [cell.rho * du, dp / cell.rho, 0.0, cell.gamma * cell.p * du]
    forcing.append((k + 1 - k * cell.gamma) * du)
    drifts = [ratio * (cell.u * s + f) for s, f in zip(slopes, forcing, strict=True)]
    margins = (
        values[i] * (1 - _LEAST_FACE_SHARE) - (drifts[i] + absolute(slopes[i])) / 2
        for i in (0, 3, 4)
    )
    half = where_less(0.0, reduce(minimum, margins), 0.5, 0.0)

    def face(side: float) -> Bulk:
        rho, u, v, p, k = (
            value + half * (side * slope - drift)
            for value, slope, drift in zip(values, slopes, drifts, strict=True)
        )
        return Bulk(rho, u, v, p, k * p / rho, cell.gamma)

    return face(-1.0), face(1.0)


def riemann_flux(left: Bulk, right: Bulk, damping: Real) -> list[Real]:
    """Toro's HLLC flux, turning to HLL as `damping` goes from zero to one."""
    left_sound, right_sound = left.sound_speed(), right.sound_speed()
    slowest = minimum(left.u - left_sound, right.u - right_sound)
    fastest = maximum(left.u + left_sound, right.u + right_sound)
    swept_left, swept_right = left.rho * (slowest - left.u), right.rho * (fastest - right.u)
    push = right.p - left.p + swept_left * left.u - swept_right * right.u
    contact = push / (swept_left - swept_right)

    def upwind(of_left: Real, of_right: Real) -> Real:
        return where_less(contact, 0.0, of_right, of_left)

    near = Bulk(*map(upwind, left, right))
    wave, swept = upwind(slowest, fastest), upwind(swept_left, swept_right)
    density, amounts = swept / (wave - contact), near.conserved()
    energy = amounts[3] / near.rho + (contact - near.u) * (contact + near.p / swept)
    star = [density, density * contact, density * near.v, density * energy]
    leftward, rightward = minimum(slowest, 0.0), maximum(fastest, 0.0)
    reach = upwind(leftward, rightward)
    sharp = [f + reach * (s - a) for f, s, a in zip(near.flux(), star, amounts, strict=True)]
    narrowness = 1 / (rightward - leftward)
    sides = zip(left.flux(), right.flux(), left.conserved(), right.conserved(), strict=True)
    smooth = [
        (rightward * f - leftward * g + leftward * rightward * (b - a)) * narrowness
        for f, g, a, b in sides
    ]
    return [hllc + damping * (hll - hllc) for hllc, hll in zip(sharp, smooth, strict=True)]


def species_slopes(cells: Sequence[Sequence[Real]], steepness: Real) -> list[Real]:
    """Limited slopes of the middle cell's fractions, which sum to zero.

    Whichever of the rising and the falling slopes are more in sum are scaled down.
    """
    slopes = [limited(at - before, after - at) for before, at, after in zip(*cells, strict=True)]
    rising = total(maximum(slope, 0.0) for slope in slopes)
    falling = -total(minimum(slope, 0.0) for slope in slopes)
    common = minimum(rising, falling) * steepness
    up, down = common / (rising + 1e-200), common / (falling + 1e-200)
    return [slope * where_less(slope, 0.0, down, up) for slope in slopes]


class Composition(NamedTuple):
    """A cell's mass fractions as linear profiles through its mass."""

    rho: Real
    Y: Sequence[Real]
    slopes: Sequence[Real]


def species_flux(mass_flux: Real, left: Composition, right: Composition, ratio: Real) -> list[Real]:
    """Each species' flux: the mass that crosses takes the mean of the profile that it leaves.

    What stays is the rest of a profile that is nowhere negative, so no fraction turns negative.
    """

    def donor(of_left: Real, of_right: Real) -> Real:
        return where_less(mass_flux, 0.0, of_right, of_left)

    lever = (donor(1.0, -1.0) - ratio * mass_flux / donor(left.rho, right.rho)) / 2
    means, slopes = map(donor, left.Y, right.Y), map(donor, left.slopes, right.slopes)
    return [mass_flux * (mean + lever * slope) for mean, slope in zip(means, slopes, strict=True)]
