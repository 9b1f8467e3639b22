"""One step back in time, against reading both versions whole."""

import random

import pytest

from encyclopedia.formats import markdown
from encyclopedia.formats.lines import cut
from encyclopedia.history.file_version import Version
from encyclopedia.history.shapes import Block
from encyclopedia.history.trail import Trail

PLAIN = ("", "", "", "text N", "# A N", "## B N", "### C N", "* item N", "  more N", "| N | a |")
SLIPS = ("```", "<!--", "-->", "---", "===", " ", "| N | open", "|---|---|", "text", "## B")


def version(lines, path="a.md"):
    return Version("".join(f"{line}\n" for line in lines).encode(), path)


def blocks(lines, shape):
    return {Block(shape, cut(lines, at), at[0]) for at in markdown.Scan(lines).spans(shape)}


def step(rng, pool):
    def some(count):
        return [line.replace("N", str(rng.random())) for line in rng.choices(pool, k=count)]

    new = ["| h | h |", "|---|---|", *some(rng.randrange(24))]
    old = list(new)
    for _ in range(rng.randint(1, 3)):
        at, to = rng.randint(2, len(old)), rng.randint(2, len(old))
        taken, old[at : at + 2] = old[at : at + 2], some(rng.randrange(3))
        old[to:to] = taken * (rng.random() < 0.3)
    shape = rng.choice(["row", "section", "passage"])
    held, trail = blocks(new, shape), Trail(blocks(new, shape), version(new))
    lost = trail.step_back(version(old))
    assert lost.keys() | trail.spans().keys() == held
    assert all(lines[0] == block.near for block, lines in lost.items())
    assert all(cut(old, lines) == block.text for block, lines in trail.spans().items())
    return new, old, held, lost, {block.text for block in blocks(old, shape)}


def copies(lines, block):
    run = block.text.split("\n")
    return sum(lines[at : at + len(run)] == run for at in range(len(lines)))


@pytest.mark.parametrize("seed", range(3))
def test_a_block_is_lost_just_when_the_older_version_lacks_it(seed):
    rng = random.Random(seed)
    for _ in range(500):
        new, old, held, lost, before = step(rng, PLAIN)
        # An indented line is a paragraph or part of an item, by a line that may be far above.
        for block in (block for block in held if not block.text.startswith(" ")):
            assert (block in lost) == (block.text not in before), (new, old, block)


@pytest.mark.parametrize("seed", range(3))
def test_among_slips_no_block_is_lost_that_the_older_version_has(seed):
    rng = random.Random(seed)
    for _ in range(700):
        new, old, _, lost, before = step(rng, PLAIN + SLIPS)
        for block in lost:
            assert block.text not in before or copies(new, block) + copies(old, block) > 2


@pytest.mark.parametrize("seed", range(3))
def test_copies_under_different_headings_are_told_apart(seed):
    rng = random.Random(seed)
    for _ in range(100):
        order = list(range(rng.randint(2, 7)))
        before, after = (sorted(rng.sample(order, len(order) - 1)) for _ in range(2))

        def document(holding, order=order):
            parts = ([f"## H{n}", "", f"* Own {n}.", *["* Same."] * (n in holding)] for n in order)
            return [line for part in parts for line in [*part, ""]]

        new, old = document(after), document(before)
        twins = [block for block in blocks(new, "passage") if block.text == "* Same."]
        trail = Trail(twins, version(new))
        lost = trail.step_back(version(old))
        for block, line in trail.lines().items():
            # One that came while another went has moved.
            moved = int(new[block.near - 2][6:-1]) not in before
            assert moved or old[line - 2] == new[block.near - 2], (new, old)
        assert not lost


def test_a_copy_that_is_put_above_the_first_is_the_new_one():
    old = ["## One", "", "* Own.", "", "## Two", "", "* " + "The same words. " * 5]
    new = [*old[:3], old[-1], *old[3:]]
    twins = [Block("passage", old[-1], line) for line in (4, 8)]
    trail = Trail(twins, version(new))
    assert trail.step_back(version(old)) == {twins[0]: (4, 4)}
    assert trail.lines() == {twins[1]: 7}


def test_a_version_that_changes_everywhere():
    old = [f"| R-{n} | {'Words. ' * 8}|" for n in range(1200)]
    new = [line.replace("Words", "Other", n % 2) for n, line in enumerate(old)]
    trail = Trail([Block("row", line, n) for n, line in enumerate(new, 1)], version(new))
    lost = trail.step_back(version(["A preface.", *old]))
    assert sorted(block.near for block in lost) == list(range(2, 1201, 2))
    assert all(line == block.near + 1 for block, line in trail.lines().items())
