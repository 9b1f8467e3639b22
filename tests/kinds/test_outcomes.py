"""An outcome after an arrow, in a ledger's class cell."""

import pytest
from support import LEDGER_HEAD, Project

CORRECTS = {
    "`[predicted]` target → **MISS**": True,
    "[predicted] -> failed on seed 3": True,
    "[predicted] ⇒ **NOT CONFIRMED**": True,
    "[predicted] target → **honest negative (small)** + robust": True,
    "[predicted] HIT → MISS (second run)": True,
    "[predicted] → refuted by the second run": True,
    "[refuted] → **HIT**": True,
    "[predicted] target → **HIT**": False,
    "[predicted] **MISS (3) → rehabilitated HIT (4)**": False,
    "missed → rehabilitated HIT": False,
    "[predicted] → **PARTIAL (registered-miss)**": False,
    "[predicted] → not yet confirmed": False,
    "[predicted] → not refuted": False,
    "[predicted] → confirmed, with no miss": False,
    "[predicted] (run 1 → miss of the deadline)": False,
    "[predicted] → negative slope, as expected": False,
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("outcomes"))
    rows = [f"| P-{n} | Load → miss rate | {cell} |\n" for n, cell in enumerate(CORRECTS)]
    project.repo("study", {"claims/LEDGER.md": LEDGER_HEAD + "".join(rows)})
    entry = '[[entry]]\nid = "p{0}"\nkind = "result"\ntitle = "P"\nledger = ["P-{0}"]\n'
    project.catalog("".join(map(entry.format, range(len(rows)))))
    project.call("build")
    return project


@pytest.mark.parametrize(("number", "cell"), list(enumerate(CORRECTS)))
def test_the_last_outcome_decides(site, number, cell):
    assert ("Refutes or corrects" in site.read(f"p{number}.md")) == CORRECTS[cell]
