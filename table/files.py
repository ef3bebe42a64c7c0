"""Reading the text files that people write."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

import charset_normalizer

from table.problems import one_line

LARGEST_SETTINGS = 1 << 20
# Naming the likely encodings keeps a short file from being taken for a rare one.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp950", "cp1252"]
_BARE_CHINESE_KEY = re.compile(
    r"""
    # Strings and comments match first, so that nothing within them is taken for a key.
    "{3} (?:\\.|[^\\])*? (?:"{3,5}|\\?\Z) | '{3} .*? (?:'{3,5}|\Z)
    | " (?:\\.|[^"\\\n])* "? | ' [^'\n]* '? | \# [^\n]*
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
    # TOML wants quotes round a Chinese key, but people do not type them.
    text = _BARE_CHINESE_KEY.sub(lambda m: f'"{m["key"]}" =' if m["equals"] else m[0], text)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path} is not TOML: {one_line(error)}") from None
    except RecursionError:
        raise ValueError(f"{path} is nested too deeply") from None
