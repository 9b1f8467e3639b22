"""The commands that math-core lacks, in terms of those that it has."""

from encyclopedia.formulas.parameters import synonyms

_RELATIONS = (
    "shortmid∣ nshortmid∤ shortparallel∥ nshortparallel∦ smallfrown⌢ smallsmile⌣ thickapprox≈"
    " thicksim∼ varpropto∝ trianglelefteqslant⊴ trianglerighteqslant⊵ mapsfrom↤ longmapsfrom⟻"
    " Mapsto⤇ lightning↯"
)
_OPERATIONS = (
    "smallsetminus∖ sdot⋅ ocircle○ sslash⫽ fatsemi⨟ varoplus⊕ varotimes⊗ oast⊛ obar⌽ boxast⧆"
    " boxbar◫ boxslash⧄ boxbslash⧅ interleave⫴ bindnasrepma⅋ parr⅋"
)
_GREEK = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho"
    " sigma tau upsilon phi varphi chi psi omega"
)
_SIZES = {
    "tiny": 50,
    "sixptsize": 60,
    "scriptsize": 70,
    "footnotesize": 80,
    "small": 90,
    "normalsize": 100,
    "large": 120,
    "Large": 144,
    "LARGE": 173,
    "huge": 207,
    "Huge": 249,
}
SIZES = {f"\\{name}": percent for name, percent in _SIZES.items()}

LACKING = synonyms(
    [
        *((one[:-1], rf"\mathrel{{{one[-1]}}}") for one in _RELATIONS.split()),
        *((one[:-1], rf"\mathbin{{{one[-1]}}}") for one in _OPERATIONS.split()),
        *((f"up{name}", rf"\mathrm{{\{name}}}") for name in _GREEK.split()),
        ("centerdot", r"\mathbin{\rule{0.2em}{0.2em}}"),
        ("dotsb dotsm dotsi", r"\cdots"),
        ("dotsc dotso mathellipsis", r"\ldots"),
        ("hdotsfor:om", r"\@dotted{#2}"),
        ("intop", r"\int\limits"),
        ("smallint", r"\mathop{\textstyle\int}\nolimits"),
        ("idotsint", r"\int\!\cdots\!\int"),
        ("varliminf", r"\mathop{\underline{\mathrm{lim}}}"),
        ("varlimsup", r"\mathop{\overline{\mathrm{lim}}}"),
        ("varinjlim", r"\mathop{\underrightarrow{\mathrm{lim}}}"),
        ("varprojlim", r"\mathop{\underleftarrow{\mathrm{lim}}}"),
        *((name, rf"\text{{{name}}}") for name in ("TeX", "LaTeX", "KaTeX")),
        ("substack1", r"\begin{subarray}{c}#1\end{subarray}"),
        ("splitfrac2 splitdfrac2", r"\begin{array}{l}#1\\\quad{}#2\end{array}"),
        ("smash:om mathclap:om", "{#2}"),
        ("vcenter1 mathnormal1", "{#1}"),
        ("clap1", r"\text{#1}"),
        ("llap1", r"\mathllap{\text{#1}}"),
        ("rlap1", r"\mathrlap{\text{#1}}"),
        ("makebox:oom", r"\text{#3}"),
        ("framebox:oom", r"\fbox{#3}"),
        ("parbox:ooomm", r"\text{#5}"),
        ("scalebox:mom", r"\@scaled{#1}{\text{#3}}"),
        ("textcolor:omm", r"{\IfValueTF{#1}{\primitive\color[#1]}{\primitive\color}{#2}#3}"),
        ("mathcolor:mm", r"{\color{#1}#2}"),
        ("cfrac:omm", r"\primitive\cfrac{#2}{#3}"),
        ("cancelto2", r"\cancel{#2}^{\to #1}"),
        # Chromium draws no <menclose>.
        ("phase1", r"\angle\!\underline{\,#1}"),
        ("angl1", r"\@actuarial{#1}"),
        ("angln", r"\@actuarial{n}"),
        ("overlinesegment1", r"\overbracket{#1}"),
        ("underlinesegment1", r"\underbracket{#1}"),
        # A formula may not reach into the page.
        ("htmlClass2 htmlData2 htmlId2", "{#2}"),
        ("qed qedsymbol", r"\square"),
    ]
)
