"""References and MyST's roles, as the words that their readers see."""

import re

from encyclopedia.formats.markdown.dialects import NUMBERED, referred, worded
from encyclopedia.tree import Kind, Node, Nodes

ROLE = re.compile(r"\{([a-z][a-z:_-]{0,40})\}(`{1,4})(?!`)([^`]{1,2000})\2(?!`)")

_NUMBER = re.compile(r"%s|\{number\}|\{name\}")
_MARKS: dict[str, Kind] = {
    **dict.fromkeys(["sub", "subscript"], "sub"),
    **dict.fromkeys(["sup", "superscript"], "sup"),
    **dict.fromkeys(["del", "delete", "strike"], "del"),
    **dict.fromkeys(["u", "underline"], "ins"),
    **dict.fromkeys(["emphasis", "dfn", "guilabel"], "em"),
    "strong": "strong",
}
_NAMES = re.compile(r"doc|term|download|index|any|abbr|menuselection|sc|external[\w:]*")
_CODE = re.compile(r"code|literal|kbd|file|samp|command|func|class|meth|mod|attr|obj|\w+:[\w:-]+")


def reference(found: re.Match[str]) -> Nodes:
    """Return the nodes of a match of `REFERENCE`."""
    labels, chosen = referred(found), worded(found["target"] or "")[0]
    label = labels[0]
    if chosen and not _NUMBER.search(chosen):
        return [Node("ref", [chosen], label, chosen)]
    if chosen:
        return [Node("ref", [_NUMBER.sub(lambda _: label, chosen)], label)]
    if found["quarto"] or (found["bracketed"] and "[-" not in found[0]):
        prefix, _, name = label.partition("-")
        return [Node("ref", [f"{NUMBERED[prefix.lower()]} {name}"], label)]
    listed = [piece for one in labels for piece in (", ", Node("ref", [one], one))][1:]
    bracketed = found["command"] == "eqref" or found["role"] in ("eq", "math:numref")
    return ["(", *listed, ")"] if bracketed or (found["bookdown"] or "")[:3] == "eq:" else listed


def role(name: str, content: str) -> Nodes | None:
    """Return the nodes of a role, or None for an unknown one, which stays as it is written."""
    if name == "math":
        return [Node("math", text=content)]
    if name in _MARKS:
        return [Node(_MARKS[name], [content])]
    if name.startswith(("cite", "footcite")):
        return [f"[{', '.join(key.strip() for key in content.split(','))}]"]
    chosen, target = worded(content)
    if _NAMES.fullmatch(name):
        return [chosen or target]
    return [Node("code", text=chosen or target.lstrip("~"))] if _CODE.fullmatch(name) else None
