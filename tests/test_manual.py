"""The manual's Python examples run as printed."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {
    page.name: blocks
    for page in PAGES
    if (blocks := re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.S | re.M))
}


@pytest.mark.parametrize("page", EXAMPLES)
def test_examples_run(page, tmp_path):
    script = tmp_path / "example.py"
    script.write_text("\n".join(EXAMPLES[page]), "utf-8")
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


README = (ROOT / "README.md").read_text("utf-8")
SESSIONS = re.findall(r"^```console\n\$ tai16 (.*?)\n(.*?)^```", README, re.S | re.M)


@pytest.mark.slow
@pytest.mark.parametrize("use", ["match", "race", "sweep"])
def test_the_readme_shows_real_output(tai16, use):
    for text, name in re.findall(r"^```toml\n(# ([\w.-]+).*?)^```", README, re.S | re.M):
        Path(name).write_text(text, "utf-8")
    [(line, shown)] = [session for session in SESSIONS if session[0].startswith(use)]
    status, out, _ = tai16(*shlex.split(line))
    assert (status, out.strip()) == (0, shown.strip())
