"""Stamps on random histories, against a reference that knows each version's blocks outright."""

import copy
import json
import random

import pytest
from support import LEDGER_HEAD, Project

from encyclopedia.history.regions import changed_regions

KINDS = ("ledger", "section", "paragraph", "equation")
NOISE = ("```\n## Hidden\n| R-0 | fenced | `[void]` |\n```", "<!--\n## Hidden\n-->", "---")


class World:
    """Blocks by kind and number. Writing it out never needs the readers under test."""

    def __init__(self, rng):
        self.rng, self.count = rng, 0
        self.paths = {kind: f"chapters/ch-{kind}.md" for kind in KINDS}
        self.blocks = {kind: {} for kind in KINDS}
        self.noise, self.line_end, self.bom = dict.fromkeys(KINDS, ""), "\n", ""
        for kind in KINDS * 5:
            self.insert(kind)

    def words(self):
        # Few enough that an edit often brings back an earlier text.
        return self.rng.choice(["alpha", "beta", "gamma", "délta"])

    def insert(self, kind):
        self.count += 1
        items = list(self.blocks[kind].items())
        body = [self.words() for _ in range(self.rng.randint(1, 3))]
        items.insert(self.rng.randint(0, len(items)), (self.count, body))
        self.blocks[kind] = dict(items)

    def mutate(self):
        rng, kind = self.rng, self.rng.choice(KINDS)
        blocks = self.blocks[kind]
        number = rng.choice(list(blocks))
        body = blocks[number]
        action = rng.choice(
            [
                "edit",
                "grow",
                "cut-inside",
                "cut-end",
                "insert",
                "delete",
                "move",
                "shuffle",
                "rename",
                "noise",
                "recode",
            ]
        )
        if action == "edit":
            body[rng.randrange(len(body))] = self.words()
        elif action == "grow":
            body.insert(rng.randint(0, len(body)), self.words())
        elif action.startswith("cut") and len(body) > 1:
            body.pop(-1 if action == "cut-end" else rng.randrange(len(body) - 1))
        elif action == "insert":
            self.insert(kind)
        elif action == "delete" and len(blocks) > 3:
            del blocks[number]
        elif action == "move":
            blocks[number] = blocks.pop(number)
        elif action == "shuffle":
            self.blocks[kind] = dict(rng.sample(list(blocks.items()), len(blocks)))
        elif action == "rename":
            self.count += 1
            self.paths[kind] = f"chapters/ch-{kind}-{self.count}.md"
        elif action == "noise":
            self.noise[kind] = rng.choice(NOISE)
        elif action == "recode":
            self.line_end, self.bom = rng.choice(["\n", "\r\n"]), rng.choice(["", "\ufeff"])

    def text(self, kind, number):
        body = self.blocks[kind].get(number)
        return (
            body
            and {
                "ledger": f"| R-{number} | {' '.join(body)} | `[proved]` |",
                "section": "\n\n".join([f"## S{number}.", *body]),
                "paragraph": "\n".join([f"**P{number}.**", *body]),
                "equation": "\n".join(["$$", *body, f"\\tag{{{number}}}", "$$"]),
            }[kind]
        )

    def document(self, kind):
        # Enough that never changes for git to see a rename through any edit.
        preface = "".join(f"Line {n} of the preface to the {kind} file.\n" for n in range(20))
        head = f"# Title\n\n{preface}\n{self.noise[kind]}\n\n" + LEDGER_HEAD * (kind == "ledger")
        texts = [self.text(kind, number) for number in self.blocks[kind]]
        return head + ("\n" if kind == "ledger" else "\n\n").join(texts) + "\n"

    def lines(self, kind, number):
        document, text = self.document(kind), self.text(kind, number)
        first = document[: document.index(f"\n{text}\n")].count("\n") + 2
        return [first, first + text.count("\n")]

    def commit(self, repo):
        files = {path.relative_to(repo.path).as_posix(): None for path in repo.path.glob("*/*.md")}
        for kind, path in self.paths.items():
            files[path] = self.bom + self.document(kind).replace("\n", self.line_end)
        return repo.commit(files)

    def catalog(self):
        text = f'[book]\nrepo = "r"\n[ledger]\nrepo = "r"\nfile = "{self.paths["ledger"]}"\n'
        for kind in KINDS:
            for number in self.blocks[kind]:
                errata = f'errata = [{{repo = "r", file = "{self.paths[kind]}", match = '
                selector = {
                    "ledger": f'ledger = ["R-{number}"]',
                    "equation": f'equations = ["{number}"]',
                    "section": f"{errata}'S{number}\\.'}}]",
                    "paragraph": f"{errata}'P{number}\\.'}}]",
                }[kind]
                text += (
                    f'[[entry]]\nid = "{kind}-{number}"\nkind = "result"\ntitle = "T"\n{selector}\n'
                )
        return text


def assert_stamps(project, history):
    world = history[-1][1]
    project.catalog(world.catalog())
    project.call("build")
    entries = json.loads(project.read("provenance.json"))["entries"]
    for kind in KINDS:
        for number in world.blocks[kind]:
            text, oldest = world.text(kind, number), len(history) - 1
            while oldest and history[oldest - 1][1].text(kind, number) == text:
                oldest -= 1
            commit, then = history[oldest]
            (record,) = entries[f"{kind}-{number}"]["records"]
            expected = (commit, then.paths[kind], then.lines(kind, number))
            assert (record["commit"], record["path"], record["lines"]) == expected, (kind, number)
            shown = project.repos["r"].git("show", f"{commit}:{record['path']}")
            first, last = record["lines"]
            assert "\n".join(shown.replace("\r", "").split("\n")[first - 1 : last]) == text


@pytest.mark.parametrize("seed", range(8))
def test_stamps_of_a_random_history(tmp_path, seed):
    rng, project = random.Random(seed), Project(tmp_path)
    repo, world = project.repo("r"), World(rng)
    history = [(world.commit(repo), copy.deepcopy(world))]
    for step in range(1, 41):
        merging = rng.random() < 0.15
        if merging:
            repo.git("checkout", "-q", "-B", "side")
        for _ in range(3 if merging else 1):
            for _ in range(rng.randint(1, 3)):
                world.mutate()
            commit = world.commit(repo)
        if merging:
            repo.git("checkout", "-q", "main")
            repo.git("merge", "-q", "--no-ff", "-m", "Merge", "side")
            commit = repo.git("rev-parse", "HEAD")
        history.append((commit, copy.deepcopy(world)))
        # The second build advances from the stamps that the first one cached.
        if step in (25, 40):
            assert_stamps(project, history)


@pytest.mark.parametrize("seed", range(5))
def test_regions_turn_one_version_into_the_other(seed):
    rng = random.Random(seed)
    pool = [b"\n", b" \n", b"x" * 3000 + b"\n", *(b"line %d\n" % n for n in range(12))]
    for _ in range(300):
        old = rng.choices(pool, k=rng.randrange(30))
        new = list(old)
        for _ in range(rng.randrange(4)):
            at = rng.randint(0, len(new))
            new[at : at + rng.randrange(4)] = rng.choices(pool, k=rng.randrange(4))
        old, new = b"".join(old), b"".join(new)
        mended = new
        for region in reversed(changed_regions(new, old)):
            assert new[: region.new_start][-1:] in (b"", b"\n")
            before, after = mended[: region.new_start], mended[region.new_end :]
            mended = before + old[region.old_start : region.old_end] + after
        assert mended == old


def test_a_row_dates_from_when_it_left_a_fence(lab):
    ledger = (lab.study.path / "claims/LEDGER.md").read_text(encoding="utf-8")
    lab.study.commit({"claims/LEDGER.md": f"```\n{ledger}```\n"})
    freed = lab.study.commit({"claims/LEDGER.md": ledger})
    lab.call("build")
    assert lab.stamp("bound", "ledger")["commit"] == freed


def test_a_section_changes_when_the_heading_after_it_sinks(lab):
    sunk = lab.study.replace("ERRATA.md", "## E2", "### E2")
    lab.call("build")
    assert lab.stamp("bound", "erratum")["lines"] == [3, 11]
    raised = lab.study.replace("ERRATA.md", "### E2", "## E2")
    lab.call("build")
    assert lab.stamp("bound", "erratum")["commit"] == raised != sunk


def test_moving_and_renaming_records_changes_no_page(lab):
    lab.call("build")
    before = lab.pages()
    lab.study.replace("claims/LEDGER.md", "# Ledger\n", "# Ledger\n\nA new preface.\n")
    lab.study.replace("ERRATA.md", "# Errata\n", "# Errata\n\n## E3. Newer\n\nText.\n")
    lab.book.replace("chapters/ch05.md", "Bounds\n", "Bounds\n\nAn opening.\n")
    lab.study.git("mv", "ERRATA.md", "OLD.md")
    lab.study.git("mv", "results/run.json", "results/first.json")
    lab.study.commit({})
    lab.edit("ERRATA.md", "OLD.md")
    lab.edit("run.json", "first.json")
    lab.call("build")
    assert lab.pages() == before


def test_reordering_the_matches_of_one_selector_changes_no_page(lab):
    lab.edit('match = "E1"', "match = 'E[12]'")
    lab.call("build")
    before = lab.pages()
    title, first, second = (lab.study.path / "ERRATA.md").read_text().strip().split("\n\n## ")
    lab.study.commit({"ERRATA.md": "\n\n## ".join([title, second, first])})
    lab.call("build")
    assert lab.pages() == before


def test_what_a_transformation_adds_to_a_test_has_its_own_stamp(lab):
    path = "claims/transformations/T.toml"
    test = '[[test]]\ntransformation = "T"\nentries = ["pruning"]\noutcome = "proved"\n'
    first = lab.study.commit({path: f'[[transformation]]\nid = "T"\nfamily = "shifts"\n{test}'})
    second = lab.study.replace(path, "shifts", "turns")
    lab.call("build")
    stamps = [lab.stamp("pruning", kind) for kind in ("test", "reference")]
    assert [(one["commit"], one["lines"]) for one in stamps] == [(first, [4, 7]), (second, [1, 3])]
    assert second[:7] in lab.read("pruning.html")
    (change,) = lab.json("status", "--since", "study=HEAD^")["changes"]
    assert change["commit"] == second
