"""The wheel's build hook: mypyc compiles the reducer where it can, and elsewhere it stays plain."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# No public module: compiled code refuses an argument that is not exactly of its annotated type.
_MODULES = ["rules/state.py", "rules/reducer.py", "rules/claims.py"]
_SETUP = f"""
from mypyc.build import mypycify
from setuptools import setup
setup(packages=[], ext_modules=mypycify({_MODULES}, group_name="rules._compiled"))
"""


class CompileRules(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # a compiled module would hide edits to its source
            return
        self._folder = TemporaryDirectory()
        copy = shutil.copytree(Path(self.root, "rules"), Path(self._folder.name, "rules"))
        command = [sys.executable, "-P", "-c", _SETUP, "build_ext", "--inplace"]
        build = subprocess.run(command, cwd=copy.parent, capture_output=True, check=False)
        if build.returncode:
            said = (build.stdout + build.stderr).decode(errors="replace")
            self.app.display_warning(f"{said}\nrules is not compiled, so it is a little slower")
            return
        for library in copy.glob(f"*{sysconfig.get_config_var('EXT_SUFFIX')}"):
            build_data["force_include"][str(library)] = f"rules/{library.name}"
        build_data["pure_python"], build_data["infer_tag"] = False, True
