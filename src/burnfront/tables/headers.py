"""The name and the unit in a column's header."""

import re
from dataclasses import dataclass

from burnfront.units import common_unit, file_unit, is_unit

_BRACKETS = re.compile(r"\[([^\[\]]*)\]|\(((?:[^()]|\([^()]*\))*)\)|,([^,\[\]()]*)$")
_SPECIES = re.compile(
    r"(?:[a-zA-Z]-|[ain](?=C\d))?(?:(?:Ar|AR|He|HE|[CHON])\d{0,2})+(?:\([A-Z]\)|[-+*]\d*)?"
)
_FACTOR = re.compile(r"[x×*/^] ?[\d.]|\d ?[x×*]|\de[-+]?\d|\b10+\b|\b0\.0*1\b", re.IGNORECASE)
_WORD_BREAK = re.compile(r"[\s_:.]+|-(?!\d)|(?<=[a-z]{2})(?=[A-Z])")


@dataclass(frozen=True)
class Header:
    """A header, read as that of one quantity."""

    text: str
    """As it stands in the table."""
    name: str
    """Without its unit."""
    unit: str = ""
    """One that converts to the quantity's; empty if the header states none."""
    stray: str = ""
    """Text in brackets that is no such unit, if the header has no unit."""

    @property
    def has_other_unit(self) -> bool:
        """Whether the brackets hold a unit of something else, such as volts, or a factor."""
        return bool(self.stray) and (bool(_FACTOR.search(self.stray)) or is_unit(self.stray))


def bare(name: str) -> str:
    """A name in lower case, with no separators."""
    return re.sub(r"[\s_\-:.]", "", name.lower())


def words_in(text: str) -> list[str]:
    """The words of `chamberPressure_2`, in lower case."""
    return re.findall(r"[^\W_]+", _WORD_BREAK.sub(" ", text).lower())


def split_unit(header: str) -> tuple[str, str]:
    """The name and the last brackets of `web [mm]`, `web (mm)` or `web, mm`, whatever they hold."""
    header = header.strip()
    for match in _BRACKETS.finditer(header):
        if match.start() and match.end() == len(header):
            return header[: match.start()].strip(), "".join(match.groups("")).strip()
    return header, ""


def read_header(text: str, target: str) -> Header:
    """Read `Thrust (lbf)`, `thrust_N` or `Time/ms` as a quantity whose SI unit is `target`.

    A unit in brackets wins over any word in the name, even if it does not convert. Brackets that
    name a species, as in `Y(H2)`, are part of the name.
    """
    name, unit, strays = text, "", []
    for match in reversed(list(_BRACKETS.finditer(text))):
        inside = "".join(match.groups("")).strip().strip("-")
        is_species = _SPECIES.fullmatch(inside) and not common_unit(inside, target)
        if is_species or not text[: match.start()].strip():
            continue
        name = name[: match.start()] + name[match.end() :]
        if own := _unit_in_brackets(inside, target):
            unit = unit or own
        elif inside:
            strays.append(inside)
    name = " ".join(name.split())
    if unit and not any(map(_FACTOR.search, strays)):
        return Header(text, name, unit)
    headers = [Header(text, name, stray=stray) for stray in strays]
    if other := next((header for header in headers if header.has_other_unit), None):
        return other
    shorter, unit = _unit_in_name(name, target)
    if unit:
        return Header(text, shorter, unit)
    return headers[0] if headers else Header(text, name)


def _unit_in_brackets(inside: str, target: str) -> str:
    """Also that of `(psi gauge)`, but not that of `(N x1000)` or `(N s)`."""
    if not target or not inside:
        return ""
    if unit := file_unit(inside, target):
        return unit
    rest, unit = _unit_in_name(inside, target)
    is_plain = not re.search(r"\d", rest) and not any(map(is_unit, words_in(rest)))
    return unit if is_plain else ""


def _unit_in_name(name: str, target: str) -> tuple[str, str]:
    """The name without its last word that is a unit, and that unit."""
    if not target:
        return name, ""
    stem, _, tail = name.partition("/")
    if stem and (unit := common_unit(tail, target)):
        return stem.strip(), unit
    words = [word for word in _WORD_BREAK.split(name) if word]
    if len(words) == 1:  # a lone `m` or `N` is a symbol; `seconds` is both a name and a unit
        return name, common_unit(name, target) if len(name) > 2 else ""
    for end in range(len(words), 0, -1):
        for start in range(max(end - 2, 0), end):
            is_rating = start > 0 and re.fullmatch(r"\d{2,}", words[start - 1])  # `500 kg cell`
            is_symbol = start == 0 and len(words[0]) == 1
            unit = common_unit(" ".join(words[start:end]), target)
            if unit and not is_rating and not is_symbol:
                return " ".join(words[:start] + words[end:]) or name, unit
    return name, ""
