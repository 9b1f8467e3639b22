"""The files of the search index: what changes them, and what they hold."""

import json
import pickle
import random

import msgspec
from editions import SITE, edition, erratum, full_edition, page

from encyclopedia.page.article import compose
from encyclopedia.site import search
from encyclopedia.site.jobs import packed
from encyclopedia.site.search.tokenizer import chunks, terms
from encyclopedia.writers.search_document import search_document


def document(shown):
    return search_document(compose(SITE, shown))


def jobs_of(given):
    return search.jobs({one.content.curated.id: packed(document(one)) for one in given.pages})


def index(given):
    made = (job.make(None, job.payload).files for job in jobs_of(given))
    return {path: data for files in made for path, data in files.items()}


def payloads(given):
    return [msgspec.msgpack.encode(job.payload) for job in jobs_of(given)]


def many(count):
    chance = random.Random(count)
    vocabulary = ["".join(chance.choices("abcdefghij", k=6)) for _ in range(900)]
    texts = (" ".join(chance.choices(vocabulary, k=60)) for _ in range(count))
    return [page(f"e-{number}", definition=text) for number, text in enumerate(texts)]


def test_the_number_of_segments_follows_the_number_of_entries():
    counts = {0: 1, 256: 1, 400: 2, 4000: 8, 20000: 64}
    for entries, segments in counts.items():
        assert len(search.jobs({f"e{number}": b"" for number in range(entries)})) == segments


def test_an_edit_reruns_one_job_and_changes_few_files():
    first, *rest = many(1100)
    edited = page("e-0", definition=first.content.curated.definition + " zebra")
    before, after = edition(first, *rest), edition(edited, *rest)
    assert sum(old != new for old, new in zip(payloads(before), payloads(after), strict=True)) == 1
    old, new = index(before), index(after)
    changed = [path.split("/")[2].split("-")[0] for path in new if old[path] != new[path]]
    assert sorted(changed) == ["contents.js", "endings", "terms", "texts"]


def test_neither_stamps_nor_the_catalogues_order_matter():
    early, late = (edition(page("a", erratum("E1", day=day))) for day in (1, 2))
    assert index(early) == index(late)
    pages = many(40)
    assert index(edition(*pages)) == index(edition(*reversed(pages)))


def test_jobs_can_go_to_another_process():
    jobs = jobs_of(full_edition())
    arrived = pickle.loads(pickle.dumps(jobs))
    assert [(job.make, job.payload) for job in arrived] == [(job.make, job.payload) for job in jobs]


def test_values_and_links_are_filled_in():
    passages = document(full_edition().pages[0]).shown.passages
    assert {("conditions", "", "At most 0.857."), ("conditions", "", "See Other.")} < {*passages}


def test_the_fast_split_loses_no_word_and_every_file_is_one_call():
    chance = random.Random(2)
    marks = [
        *'ab1-_ .,é\u0301Σ分类–\xad\ue000"\\$*[]()`|\n!#😀',
        "$x$",
        "166",
        "[[a]]",
        "{{b}}",
        "](",
        "\\(",
    ]
    texts = ["".join(chance.choices(marks, k=chance.randrange(20))) for _ in range(1500)]
    for text in texts:
        indexed = {term for chunk in chunks(text) for term in terms(chunk)}
        assert indexed == set(terms(text.encode())), text
    pages = [
        page(f"e-{number}", erratum("E", text), title=text, definition=text, known_as=text)
        for number, text in enumerate(texts)
    ]
    calls = [data.removeprefix(b"encyclopediaPiece(") for data in index(edition(*pages)).values()]
    values = [json.loads(call.removesuffix(b");\n")) for call in calls]
    assert sum(len(value) for value in values if isinstance(value, list)) == len(pages)
