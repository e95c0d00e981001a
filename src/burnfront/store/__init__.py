"""Files that burnfront writes: atomically, never over a user's own. `models` loads NumPy."""

from burnfront.store.files import atomic_path, write_text
from burnfront.store.outputs import PathLike, claim, claim_beside, guarding_outputs
