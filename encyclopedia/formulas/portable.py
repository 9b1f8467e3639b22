"""A formula in the TeX that every typesetter knows: ours, KaTeX, MathJax and Pandoc."""

import re
from collections.abc import Iterable

from encyclopedia.formulas.expansion import expand
from encyclopedia.formulas.tokens import joined, tokenize
from encyclopedia.model import Macro


def synonyms(bodies: Iterable[tuple[str, str]]) -> dict[str, Macro]:
    """Macros from (names, body). A name ends in the number of arguments that it takes."""
    macros = {}
    for names, body in bodies:
        for spelled in names.split():
            name = spelled.rstrip("123")
            macros[name] = Macro(name, body, int(spelled.removeprefix(name) or 0))
    return macros


_COMMON = synonyms(
    [
        ("nonumber notag allowbreak nobreak displaybreak qedhere protect relax xspace", ""),
        ("label1 vspace1 noalign1 hfill hfil centering", ""),
        ("mbox hbox textnormal textup", r"\text"),
        ("bm pmb", r"\boldsymbol"),
        ("mathbbm mathds Bbb", r"\mathbb"),
        ("nicefrac2 sfrac2", "{#1}/{#2}"),
        ("ensuremath1 lefteqn1 shoveleft1 shoveright1", "{#1}"),
        ("intertext1 shortintertext1", r"\text{#1}\\"),
        ("ref1 cref1 Cref1 autoref1", r"\text{#1}"),
        ("eqref1", r"\text{(#1)}"),
        ("cite1 citep1", r"\text{[#1]}"),
    ]
)
# Markdown has no preamble, yet authors write the shorthands of their papers in it.
_SHORTHANDS = synonyms(
    [
        (name, f"\\operatorname{{{name}}}")
        for name in ("tr", "Tr", "Var", "Cov", "diag", "rank", "sgn")
    ]
    + [(name, f"\\mathbb{{{name}}}") for name in "ERNZQ"]
    + [("eps", r"\varepsilon"), ("abs1", r"\left|#1\right|"), ("norm1", r"\left\|#1\right\|")]
)
_KNOWN = _COMMON | _SHORTHANDS
_UNUSUAL = re.compile(rf"%|\\(?:\n|\Z|(?:begin|{'|'.join(_KNOWN)})(?![a-zA-Z]))")
DEFINITION = re.compile(r"\\(?:[gex]?def|let|(?:new|renew|provide)command)(?![a-zA-Z])")
_PERCENT = re.compile(r"\\.|(?<=\d)%|%(?=.*\Z)")
_ENVIRONMENT = re.compile(r"\\(begin|end)\s*\{([a-z]+)\*?\}((?:(?<=at\}|t\*\})\s*\{\d+\})?)")
# Unnumbered, since a number that we counted would not be the source's.
_ENVIRONMENTS = {
    **dict.fromkeys(["equation", "displaymath", "subequations"], ""),
    **dict.fromkeys(["align", "alignat", "flalign", "eqnarray"], "align*"),
    **dict.fromkeys(["split", "alignedat"], "aligned"),
    "gather": "gather*",
    "multline": "multline*",
    "multlined": "gathered",
}


def portable(tex: str) -> str:
    if not _UNUSUAL.search(tex):
        return tex.strip()
    # In "$50%$" nobody means a comment.
    tex = _PERCENT.sub(lambda found: "\\%" if found[0] == "%" else found[0], tex)
    tokens = ["\\ " if token in ("\\\n", "\\") else token for token in tokenize(tex)]
    tex = joined(expand(tokens, _COMMON if DEFINITION.search(tex) else _KNOWN))
    if "{eqnarray" in tex:
        tex = re.sub(r"(?<!\\)&([^&\n]{0,20})&", r"&\1 ", tex)
    return re.sub(r"(?<!\\)((?:\\\\)*)\\\Z", r"\1", _ENVIRONMENT.sub(_renamed, tex).strip())


def _renamed(found: re.Match[str]) -> str:
    if found[2] not in _ENVIRONMENTS:
        return found[0]
    name = _ENVIRONMENTS[found[2]]
    return f"\\{found[1]}{{{name}}}" if name else " "
