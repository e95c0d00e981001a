"""Names for the arrays that geometry passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Points = NDArray[np.complex128]
"""Points of the plane, as x + iy."""
Records = NDArray[np.void]

as_variable: Any = np.int64
"""For a whole number passed between kernels: Numba would compile once more for a literal."""
