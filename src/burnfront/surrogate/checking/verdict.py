"""Findings, and the verdict that follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass

MORE_TRAINING = "train with more --steps, or on runs more like these"


@dataclass(frozen=True)
class Finding:
    topic: str
    text: str
    passes: bool = True
    objection: str = ""
    """What speaks against the surrogate if it does not pass, and what to do."""
    is_tested: bool = True
    """False for a trial that could not be made, or that says nothing about the networks."""


def verdict(findings: Sequence[Finding], speed_up: float) -> str:
    if objections := [finding.objection for finding in findings if not finding.passes]:
        return f"Not worth using: {'; '.join(objections)}."
    untested = [finding.topic.lower() for finding in findings if not finding.is_tested]
    gaps = f" Not tested: {' and '.join(untested)}." if untested else ""
    return f"Worth using on states like these: {speed_up:.1f}× as fast as exact chemistry.{gaps}"
