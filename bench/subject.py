"""One entry of a corpus, as a table of our catalogue and as a finished page for the peers."""

from __future__ import annotations

import json

from bench.filler import Filler

LEDGER_HEAD = "| ID | Claim | Class | Evidence |\n|---|---|---|---|\n"
CHAPTER_SIZE = 25
_ERRATA_FILE_SPAN = 500  # entries, so 100 errata


class Subject:
    """Each has a ledger row; every second an equation, third a data file, and fifth an erratum."""

    def __init__(self, number: int, filler: Filler) -> None:
        self.id, self.claim = f"entry-{number}", f"CL-{number}"
        self.title = f"{filler.words(2).capitalize()} {number}"
        self.definition = filler.sentences(3)
        self.conditions = [filler.sentences(1) for _ in range(3)]
        self.related: list[Subject] = []
        self.row = filler.row(self.claim)
        self.tag = f"{(number - 1) // CHAPTER_SIZE + 1}.{(number - 1) % CHAPTER_SIZE + 1}"
        formula = rf"G_{{{number}}} \ge \inf_{{s \in [0, K]}} \frac{{3s\rho}}{{s\rho + {number}}}"
        self.equation = "" if number % 2 else formula
        self.runs = [] if number % 3 else filler.runs()
        self.data_file = f"results/{self.id}.json"
        self.erratum_name = f"Erratum E{number}:"
        self.erratum = "" if number % 5 else filler.erratum(self.erratum_name)
        self.errata_file = f"errata/part-{number // _ERRATA_FILE_SPAN}.md"

    def data(self) -> str:
        return json.dumps({"runs": self.runs}, indent=1) + "\n"

    def table(self) -> str:
        text = (
            f'[[entry]]\nid = "{self.id}"\n'
            f'kind = "{"correction" if self.erratum else "result"}"\n'
            f'title = "{self.title}"\n'
            f"definition = {json.dumps(self.definition)}\n"
            f"conditions = {json.dumps(self.conditions)}\n"
            f'ledger = ["{self.claim}"]\n'
            f"related = {json.dumps([other.id for other in self.related])}\n"
        )
        if self.equation:
            text += f'equations = ["{self.tag}"]\n'
        if self.runs:
            text += f'[[entry.results]]\nrepo = "study"\nfile = "{self.data_file}"\n'
        if self.erratum:
            text += f'[[entry.errata]]\nrepo = "study"\nfile = "{self.errata_file}"\n'
            text += f'match = "{self.erratum_name}"\n'
        return text

    def page(self) -> str:
        sections = {
            "Equation": self.equation and f"$$\n{self.equation}\n$$",
            "Conditions": "- " + "\n- ".join(self.conditions),
            "Ledger": LEDGER_HEAD + self.row,
            "Measurements": self.runs and self._runs_table(),
            "Failures and corrections": self.erratum and "#" + self.erratum,
            "Related": ", ".join(f"[{other.title}]({other.id}.md)" for other in self.related),
        }
        opening = f"---\ntitle: {self.title}\n---\n\n# {self.title}\n\n{self.definition}\n"
        return opening + "".join(f"\n## {head}\n\n{x}\n" for head, x in sections.items() if x)

    def _runs_table(self) -> str:
        lines = [" | ".join(self.runs[0]), " | ".join("---" for _ in self.runs[0])]
        lines += [" | ".join(str(value) for value in run.values()) for run in self.runs]
        return "\n".join(f"| {line} |" for line in lines)
