"""Findings, and the verdict that follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass

MORE_TRAINING = "Train it for longer, or on states more like these."
EXACT_INSTEAD = "Use exact chemistry here."


@dataclass(frozen=True)
class Finding:
    topic: str
    text: str
    passes: bool = True
    objection: str = ""
    """What speaks against the surrogate, if it does not pass."""
    advice: str = MORE_TRAINING
    is_tested: bool = True
    """False for a trial that could not be made, or that says nothing about the networks."""


def _listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def verdict(findings: Sequence[Finding], speed_up: float) -> str:
    if failed := [finding for finding in findings if not finding.passes]:
        advice = " ".join(dict.fromkeys(finding.advice for finding in failed))
        return f"Not worth using: {_listed([one.objection for one in failed])}. {advice}"
    untested = [finding.topic.lower() for finding in findings if not finding.is_tested]
    gaps = f" Not tested: {_listed(untested)}." if untested else ""
    return f"Worth using on states like these: {speed_up:.1f}× as fast as exact chemistry.{gaps}"
