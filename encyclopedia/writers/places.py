"""Marks in HTML for what differs between an entry's own page and the page of all entries.

An article is written once, with these marks, and then set in both places. Each is a lone
surrogate, which no decoded text can hold.
"""

import re
from collections.abc import Mapping

ID = "\ud800"  # stands before an id, and before a link to one
_PAGE = "\ud801"  # stands on both sides of the address of an entry


def page_address(path: str) -> str:
    return f"{_PAGE}{path}{_PAGE}"


def with_ids_marked(template: str) -> str:
    """Mark the ids that a template writes, so that its author need not know of this."""
    return re.sub(r'\s(?:id="|href="#|aria-labelledby=")', rf"\g<0>{ID}", template)


def on_own_page(html: str) -> str:
    return html.replace(ID, "").replace(_PAGE, "")


def among_others(html: str, prefix: str, addresses: Mapping[str, str]) -> str:
    """Place an article among others: prefix its ids, and readdress its links to entries."""
    pieces = html.replace(ID, prefix).split(_PAGE)
    pieces[1::2] = [addresses.get(path, path) for path in pieces[1::2]]
    return "".join(pieces)
