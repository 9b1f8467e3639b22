"""The example after two releases and several corrections, all on fixed days."""

import re

from support import Project, call


def corrected_example(folder):
    call("init", "demo", "--example", cwd=folder)
    demo = Project(folder / "demo")
    study = demo.repo("study")
    demo.call("release", env={"SOURCE_DATE_EPOCH": "1790000000"})
    study.replace("results/rankings.json", '"auroc_fails": 2171', '"auroc_fails": 2168')
    ledger = (study.path / "claims/LEDGER.md").read_text(encoding="utf-8")
    row = re.search(r"^\| FS-3 .*", ledger, re.MULTILINE)[0]
    study.replace("claims/LEDGER.md", row, row.replace("[proved]", "[refuted]"))
    errata = (study.path / "ERRATA.md").read_text(encoding="utf-8")
    study.commit({"ERRATA.md": f"{errata}\n## Remark 7 is withdrawn\n\nFS-3 has a tied score.\n"})
    demo.call("release", env={"SOURCE_DATE_EPOCH": "1790300000"})
    study.day += 1
    study.replace("results/thresholds.json", '"accuracy": 0.583333', '"accuracy": 0.538333')
    return demo
