"""Whether a report's time and memory grow faster than the run."""

import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.benchmarks.memory import TAI16, peak_of
from scripts.benchmarks.report import Row, Target


def compare(quick: bool) -> Iterator[Row]:
    long, short = (200, 20) if quick else (100_000, 10_000)
    target = None if quick else Target("at most", long / short)
    _measure(4)  # leaves the luck estimate compiled
    seconds, peaks = zip(_measure(long), _measure(short), strict=True)
    yield Row(f"Time of a report, {long:,} / {short:,} hands", "s", [seconds], target)
    yield Row(f"Peak memory of a report, {long:,} / {short:,} hands", "MiB", [peaks], target)


def _measure(hands: int) -> tuple[float, float]:
    with TemporaryDirectory() as folder:
        run = str(Path(folder, "run.db"))
        match = *TAI16, "match", f"--hands={hands}", "--seed=1", "--jobs=1", f"--out={run}"
        subprocess.run(match, stdout=subprocess.DEVNULL, check=True)
        began = time.perf_counter()
        peak = peak_of(*TAI16, "report", run, "--jobs=1")
        return time.perf_counter() - began, peak
