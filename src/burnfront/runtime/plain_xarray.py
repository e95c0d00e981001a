"""Loading xarray for a process that will only ever give it NumPy's arrays."""

import sys


def load_plain_xarray() -> None:
    """Spare xarray from importing Dask and Pint, which takes as long as importing xarray.

    It does so only to recognise their arrays, and remembers if they were missing.
    """
    if "xarray" in sys.modules:
        return
    hidden = {"dask", "pint"} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]  # None fails an import
    try:
        import numpy as np
        import xarray as xr

        xr.Variable("cell", np.zeros(1))[0].to_numpy()
    finally:
        for name in hidden:
            del sys.modules[name]
