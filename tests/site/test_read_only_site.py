"""A site that cannot be written is named, and stays as it was."""

import os
import shutil
import subprocess
import sys

import pytest
from support import COMMAND, ENVIRONMENT, read_tree

IS_ROOT = sys.platform != "win32" and os.geteuid() == 0
# Permissions bind root only once it has given up this right.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * IS_ROOT


@pytest.mark.skipif(
    sys.platform == "win32" or (IS_ROOT and not shutil.which("setpriv")),
    reason="permissions do not bind this user",
)
@pytest.mark.parametrize("name", ["site", "site/search/0", "site/.encyclopedia-lock"])
def test_a_plain_path_and_no_change(lab, name):
    lab.call("build")
    before = read_tree(lab.site)
    lab.refute()
    (lab.path / name).chmod(0o555)
    command = [*AS_A_USER, *COMMAND, "build"]
    done = subprocess.run(command, cwd=lab.path, env=ENVIRONMENT, capture_output=True, text=True)
    (lab.path / name).chmod(0o755)
    assert done.returncode == 1
    assert done.stderr.startswith(f"{name}: error: ")
    assert "permission" in done.stderr.splitlines()[0].lower()
    assert read_tree(lab.site) == before
