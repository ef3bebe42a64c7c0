"""What to say when an optional part of tai16 is not installed."""

import shlex


def missing(extra: str) -> str:
    """Names the extra's own packages, which works however tai16 was installed."""
    from importlib.metadata import requires

    lines = (line.partition(";") for line in requires("tai16") or ())
    packages = [package.strip() for package, _, marker in lines if extra in marker]
    return f"this needs the extra tai16[{extra}]: pip install {shlex.join(packages)}"
