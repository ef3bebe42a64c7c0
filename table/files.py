"""Reading the text files that people write."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from io import TextIOWrapper
from pathlib import Path
from typing import Any, BinaryIO

import charset_normalizer

from rules.notation.versions import refuse_newer
from table.problems import one_line

TOML_VERSION = 1
"""Of scenarios, rules, tournaments and server settings. A file that states none has version 1."""
LARGEST_SETTINGS = 1 << 20
LONGEST = 2_000_000
"""Characters in one line of a file that is streamed, or in one Olympiad log."""
_HEAD_BYTES = 1 << 20
# Naming the likely encodings keeps a short file from being taken for a rare one.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp950", "cp1252"]
_AS_TYPED = re.compile(
    r"""
    # Strings and comments match first, so that nothing within them is taken for a key.
    "{3} (?:\\.|[^\\])*? (?:"{3,5}|\\?\Z) | '{3} .*? (?:'{3,5}|\Z)
    | " (?:\\.|[^"\\\n])* "? | ' [^'\n]* '? | \# [^\n]*
    | (?P<space>[\u00a0\u3000])
    | (?P<key>[\u4e00-\u9fff]+) (?P<equals>[ \t]*=)?
    """,
    re.VERBOSE | re.DOTALL,
)


def read_text(path: Path, limit: int) -> str:
    """A file of at most `limit` bytes, however an editor has encoded it."""
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise ValueError(f"{path} is larger than the limit of {limit:,} bytes")
    text = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS).best()
    if text is None:
        raise ValueError(f"{path} is not text: save it as UTF-8")
    return "\n".join(re.split(r"\r\n?", str(text).removeprefix("\ufeff")))


def read_toml(path: Path, *, fold_widths: bool = False) -> dict[str, Any]:
    """`fold_widths` reads ``＝ １００`` as ``= 100``. It suits a file that holds no free text."""
    text = read_text(path, LARGEST_SETTINGS)
    if fold_widths:
        text = unicodedata.normalize("NFKC", text)
    if not text.strip():
        raise ValueError(f"{path} is empty")
    try:
        keys = tomllib.loads(_AS_TYPED.sub(_as_toml, text))
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path} is not TOML: {one_line(error)}") from None
    except RecursionError:
        raise ValueError(f"{path} is nested too deeply") from None
    for key in [key for key in keys if key.strip().lower() == "version"]:
        refuse_newer(path, keys.pop(key), TOML_VERSION)
    return keys


def _as_toml(typed: re.Match[str]) -> str:
    """People leave the quotes off a Chinese key, and paste spaces that TOML does not know."""
    return f'"{typed["key"]}" =' if typed["equals"] else " " if typed["space"] else typed[0]


def holds_json(line: str) -> bool:
    """False for a blank line, a title or a comment. Even a piece of an object has a brace."""
    return ("{" in line or "}" in line) and not line.lstrip().startswith("#")


def decoded(file: BinaryIO) -> tuple[str, str]:
    """The start of a file of any size as text, empty if it is none, and its encoding."""
    file.seek(0)
    head = file.read(_HEAD_BYTES)
    if len(head) == _HEAD_BYTES and b"\n" in head:
        # A character cut in half would rule out the true encoding.
        head = head[: head.rindex(b"\n") // 4 * 4]
    text = charset_normalizer.from_bytes(head).best()
    return ("", "utf-8") if text is None else (str(text), text.encoding)


def lines_of(file: BinaryIO, encoding: str) -> Iterator[str]:
    """All its lines, one at a time. This closes the file."""
    file.seek(0)
    with TextIOWrapper(file, encoding=encoding, errors="replace") as text:
        for number, line in enumerate(iter(lambda: text.readline(LONGEST + 1), ""), 1):
            if len(line) > LONGEST:
                raise ValueError(
                    f"line {number} is longer than the limit of {LONGEST:,} characters"
                )
            yield line.removeprefix("\ufeff")
