"""`errata`: passages that correct what an entry says."""

from encyclopedia.kinds.passage import Passage


class Erratum(Passage):
    name, key, label = "erratum", "errata", "Erratum"
    section, variable = "failures-and-corrections", "errata"
