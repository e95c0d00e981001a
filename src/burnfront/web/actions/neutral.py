"""The nearest grain that burns neutrally."""

from dataclasses import replace
from typing import Any

import numpy as np
import tomli_w

from burnfront import design
from burnfront.design.stored.family import design_of, family_of, values_of
from burnfront.grain import grain_to_table
from burnfront.web.documents import Document, grain_document, grain_of
from burnfront.web.session import Session
from burnfront.web.spaces import Ranges, space_of, spending, subject_of

__all__ = ["ranges", "redesign"]


def ranges(session: Session, grain: Document) -> Ranges:
    """Where to look for each variable that matters, at first; the grain lies inside."""
    made = grain_of(grain, session.folder)
    subject, usual = subject_of(made), design.USUAL_RANGES[made.shape.name]
    values, found = values_of(subject), {}
    for variable in family_of(subject).variables:
        value = values[variable.name]
        if variable.name in usual:
            low, high = np.multiply(usual[variable.name], made.outer_radius if variable.unit else 1)
            found[variable.name] = min(float(f"{low:.2g}"), value), max(float(f"{high:.2g}"), value)
        elif variable.name in ("outer_radius", "length"):
            found[variable.name] = (0.25 if variable.name == "length" else 0.5) * value, 1.5 * value
    return found


def redesign(session: Session, grain: Document, free: Ranges, limit: float, slivers: float) -> str:
    """Learn from a table over the `free` ranges, and ask for the nearest neutral grain."""
    made = grain_of(grain, session.folder)
    subject = subject_of(made)
    space, requirement = space_of(subject, free), design.Requirement(limit=limit)
    family = space.family
    settings = {
        "shape": family.name,
        **({"inhibited": family.inhibited} if family.is_whole else {}),
        "designs": spending(family, design_of(subject)).designs,
        "limit": requirement.limit,
    }
    entries = {v.name: [v.entry(v.checked(end)) for end in ends] for v, *ends in space.ranges()}
    documents: dict[str, Document] = {
        "plan": {"database": settings, "ranges": entries},
        "start": {"grain": grain_to_table(subject)},
    }
    files = {
        name: session.folder.keep(f"{name}.toml", tomli_w.dumps(table).encode())
        for name, table in documents.items()
    }

    def work(key: str) -> dict[str, Any]:
        table = design.build_database(design.read_spec(session.folder.path(files["plan"])))
        found = design.redesign(table, subject, sliver_limit=slivers)
        whole = found.grain if family.is_whole else replace(made, shape=found.grain)
        return {
            "grain": grain_document(whole, session.folder),
            "neutrality": found.neutrality,
            "sliver_fraction": found.sliver_fraction,
            "files": files,
        }

    return session.jobs.start("redesign", work)
