"""A page of the manual as steps to run, each with the output that the page shows."""

import re
from dataclasses import dataclass
from pathlib import Path

_BLOCK = re.compile(r"^```(\w+)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)
_NUMBER = re.compile(r"(\d[\d,]*\d|\d)(\.\d+)?(e[-+]\d+)?")


@dataclass(frozen=True)
class Step:
    kind: str
    """`command`, `python`, or the language of a file to save."""
    text: str
    shown: str = ""

    @property
    def file(self):
        """A file's name is a comment in its first line."""
        name = re.match(r"(?:#|//) ([\w-]+\.\w+)\n", self.text)
        return Path(name[1] if name else f"unnamed.{self.kind}")


def steps(page):
    """Output follows its `$` line in a `console` block, and Python in the next `text` block."""
    found = []
    for language, text, output in _BLOCK.findall(page.read_text(encoding="utf-8")):
        text = text.replace("\\\n", " ")
        if language == "sh":
            found += [Step("command", line) for line in text.splitlines() if line]
        elif language == "console":
            for part in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                found.append(Step("command", *part.split("\n", 1)))
        elif language in ("python", "toml", "c"):
            found.append(Step(language, text, output))
    return found


def check_output(step, printed):
    """Each run of shown lines was printed, in order. A line of `…` stands for any lines."""
    lines, place = _lines(printed), 0
    runs = [_lines(part) for part in re.split(r"^…$", step.shown, flags=re.MULTILINE)]
    if len(runs) == 1 and runs[0]:
        assert len(runs[0]) == len(lines), f"{step.text}\nprints more or less:\n{printed}"
    for run in runs:
        starts = range(place, len(lines) - len(run) + 1)
        found = [start for start in starts if all(map(_agree, run, lines[start:]))]
        assert found, f"{step.text}\nThe page shows:\n{step.shown}\nIt printed:\n{printed}"
        place = found[0] + len(run)


def _lines(text):
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def _agree(shown, printed):
    """Processors round differently, so a number may be off by 0.5 %, or by one in its last decimal.

    A line that ends in `…`, such as one with a time, is compared up to there.
    """
    if shown.endswith("…"):
        return printed.startswith(shown[:-1])
    if _NUMBER.sub("#", shown) != _NUMBER.sub("#", printed):
        return False
    for ours, theirs in zip(_NUMBER.finditer(shown), _NUMBER.finditer(printed), strict=True):
        value, other = (float(number[0].replace(",", "")) for number in (ours, theirs))
        decimal = float(f"1.01{ours[3] or ''}") * 10 ** (1 - len(ours[2])) if ours[2] else 0
        if abs(value - other) > max(0.005 * value, decimal):
            return False
    return True
