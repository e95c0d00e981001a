"""OpenFOAM's dictionary files, read without OpenFOAM and without running any code in them."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from burnfront.errors import InputError

MAX_BYTES = 32 * 2**20
"""Of a file together with all that it includes."""
MAX_TOKENS = 4_000_000
MAX_NESTING = 32

_LETTER = r"""(?:[^\s"';{}()/]|/(?![/*]))"""
_BRACKETED = rf"\((?:{_LETTER}|\((?:{_LETTER}|\({_LETTER}*+\))*+\))*+\)"
_TOKEN = re.compile(
    rf"""//[^\n]*|/\*.*?(?:\*/|\Z)|\ufeff
    |(?P<token>
        \#\{{.*?(?:\#\}}|\Z)                    # code
        |\$\{{(?:[^{{}}\s]|\{{\w*+\}})*+\}}     # a macro in braces
        |"(?:\\.|[^"\\])*+"?
        |[-+]?\.?\d[\d.eE+-]*+                  # so a list's length is no part of a word
        |{_LETTER}(?:{_LETTER}|{_BRACKETED})*+  # a word, such as CH2(S)
        |\S
    )""",
    re.DOTALL | re.VERBOSE,
)
_OPTIONAL_INCLUDES = ("#includeIfPresent", "#sinclude")


@dataclass(frozen=True)
class Place:
    """Where an entry stands: its file, and its characters from keyword to end."""

    file: Path
    start: int
    end: int


@dataclass
class Dictionary:
    name: str
    """The file and the keywords that lead here, for messages."""
    entries: dict[str, Dictionary | list[str]] = field(default_factory=dict)
    """Each a dictionary, or the tokens of a value."""
    places: dict[str, Place] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    """Directives and macros that only OpenFOAM can follow, at any depth of a file's dictionary."""

    def __contains__(self, key: str) -> bool:
        return key in self.entries

    def table(self, key: str) -> Dictionary:
        entry = self.entries.get(key)
        if not isinstance(entry, Dictionary):
            raise InputError(f"{self.name} has no dictionary {key!r}; add it.")
        return entry

    def words(self, key: str) -> list[str]:
        """A value's tokens, without quotes, brackets or the length in front of a list."""
        entry = self.entries.get(key)
        if not isinstance(entry, list):
            raise InputError(f"{self.name} has no value for {key!r}; add it.")
        tokens = entry[1:] if entry[1:2] == ["("] else entry
        return [token.strip('"') for token in tokens if token not in ("(", ")")]

    def word(self, key: str, default: str | None = None) -> str:
        if default is not None and key not in self:
            return default
        words = self.words(key)
        if len(words) != 1:
            raise InputError(f"{self.name}: {key} must be one plain value; is a `;` missing?")
        return words[0]

    def switch(self, key: str) -> bool:
        return self.word(key, "off") in ("on", "yes", "true", "y", "t", "any", "1")

    def number(self, key: str, default: float | None = None) -> float:
        if default is not None and key not in self:
            return default
        return self.as_number(key, self.word(key))

    def as_number(self, key: str, word: str) -> float:
        try:
            number = float(word)
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise InputError(f"{self.name}: {key} must be a finite number, not {word[:40]!r}.")
        return number


def expand_path(name: str, case: Path, beside: Path) -> Path:
    """A file's name as OpenFOAM understands it; a relative one starts from `beside`."""
    folders = {"<constant>": "constant", "<system>": "system"}
    folders |= dict.fromkeys(("<case>", "$FOAM_CASE", "${FOAM_CASE}"), ".")
    start, _, rest = name.partition("/")
    return case / folders[start] / rest if start in folders else beside / name


def text_of(file: Path) -> str:
    """A file's text, such that encoding it again gives the same bytes."""
    return file.read_bytes().decode(errors="surrogateescape")


def read_dictionary(file: Path, case: Path) -> Dictionary:
    """A file with its `#include`s and plain `$macros`. `case` is the folder that `<case>` means."""
    top = Dictionary(file.name)
    _Reader(case, top.skipped).read_file(file, [top], 0)
    return top


@dataclass
class _Reader:
    case: Path
    skipped: list[str]
    bytes_read: int = 0
    tokens_read: int = 0

    def read_file(self, file: Path, scopes: list[Dictionary], depth: int) -> None:
        if not file.is_file():
            raise InputError(f"{file} is missing.")
        self.bytes_read += file.stat().st_size
        if self.bytes_read > MAX_BYTES:
            raise InputError(f"with {file.name} it is over {MAX_BYTES >> 20} MiB, the limit.")
        if self._read_entries(self._tokens(text_of(file)), file, scopes, depth) is not None:
            raise InputError(f"{file.name} has a `}}` too many.")

    def _tokens(self, text: str) -> Iterator[re.Match[str]]:
        for match in _TOKEN.finditer(text):
            if match["token"]:
                self._count(1)
                yield match

    def _count(self, tokens: int) -> None:
        self.tokens_read += tokens
        if self.tokens_read > MAX_TOKENS:
            raise InputError(f"it holds over {MAX_TOKENS:,} words and numbers, the limit.")

    def _read_entries(
        self, tokens: Iterator[re.Match[str]], file: Path, scopes: list[Dictionary], depth: int
    ) -> int | None:
        """Fill the last scope. Gives the position after its closing brace, if there is one."""
        if depth > MAX_NESTING:
            raise InputError(f"{file.name} nests or includes over {MAX_NESTING} deep, the limit.")
        here = scopes[-1]
        for keyword in tokens:
            key = keyword[0].strip('"')
            if key == "}":
                return keyword.end()
            if key.startswith("#"):
                self._follow(keyword, tokens, file, scopes, depth)
            elif key.startswith("$"):
                self._inherit(key, scopes, depth)
            elif key != ";":
                first = next(tokens, None)
                if first and first[0] == "{":
                    inner = [*scopes, self._open(here, key)]
                    end = self._read_entries(tokens, file, inner, depth + 1)
                else:
                    here.entries[key], end = self._read_value(first, tokens, scopes)
                if end is None:
                    line = keyword.string.count("\n", 0, keyword.start()) + 1
                    raise InputError(f"{file.name}, line {line}: this entry lacks its `;` or `}}`.")
                here.places[key] = Place(file, keyword.start(), end)
        return None

    def _open(self, here: Dictionary, key: str) -> Dictionary:
        """A dictionary that is given twice is merged."""
        if not isinstance(here.entries.get(key), Dictionary):
            here.entries[key] = Dictionary(f"{here.name}/{key[:80]}")
        return here.table(key)

    def _read_value(
        self, token: re.Match[str] | None, rest: Iterator[re.Match[str]], scopes: list[Dictionary]
    ) -> tuple[list[str], int | None]:
        value: list[str] = []
        opened = 0
        while token and opened >= 0:
            word = token[0]
            if word == ";" and not opened:
                return value, token.end()
            opened += (word in ("(", "{")) - (word in (")", "}"))
            meaning = _look_up(word, scopes) if word.startswith("$") else None
            if isinstance(meaning, list):
                self._count(len(meaning))
                value += meaning
            else:
                value.append(word)
            token = next(rest, None)
        return value, None

    def _inherit(self, macro: str, scopes: list[Dictionary], depth: int) -> None:
        source = _look_up(macro, scopes)
        if isinstance(source, Dictionary) and all(source is not scope for scope in scopes):
            self._merge(source, scopes[-1], depth)
        else:
            self.skipped.append(macro)

    def _merge(self, source: Dictionary, target: Dictionary, depth: int) -> None:
        if depth > MAX_NESTING:
            raise InputError(f"its macros nest over {MAX_NESTING} deep, the limit.")
        self._count(len(source.entries))
        for key, entry in list(source.entries.items()):
            if isinstance(entry, Dictionary):
                self._merge(entry, self._open(target, key), depth + 1)
            else:
                target.entries[key] = entry

    def _follow(
        self,
        directive: re.Match[str],
        tokens: Iterator[re.Match[str]],
        file: Path,
        scopes: list[Dictionary],
        depth: int,
    ) -> None:
        name = directive[0]
        if name in ("#else", "#endif"):
            self.skipped.append(name)
            return
        argument = _argument(tokens)
        if name != "#include" and name not in _OPTIONAL_INCLUDES:
            self.skipped.append(name)
            if name == "#ifeq":
                _argument(tokens)
            return
        included = expand_path(argument.strip('"'), self.case, file.parent)
        if "$" in str(included):  # a variable of the solver's environment
            self.skipped.append(f"{name} {argument}")
        elif included.is_file() or name not in _OPTIONAL_INCLUDES:
            self.read_file(included, scopes, depth + 1)


def _argument(tokens: Iterator[re.Match[str]]) -> str:
    """Take a directive's argument, which may be a whole list. Gives its last token."""
    opened = 0
    for token in tokens:
        opened += (token[0] in ("(", "{")) - (token[0] in (")", "}"))
        if opened <= 0:
            return token[0]
    return ""


def _look_up(macro: str, scopes: list[Dictionary]) -> Dictionary | list[str] | None:
    key = macro.strip("${}")
    return next((scope.entries[key] for scope in reversed(scopes) if key in scope), None)
