"""The theorems of a Lean 4 file, and what a page may claim about them."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from encyclopedia.model import Frozen, LeanCheck, Record
from encyclopedia.proofs.lean_tokens import Token, tokens
from encyclopedia.support.text import counted, listed

Status = Literal["checked", "sorry", "unchecked"]

STANDARD_AXIOMS = frozenset({"propext", "Classical.choice", "Quot.sound"})
_SORRY_AXIOM = "sorryAx"
_GAPS = frozenset({"sorry", "admit", _SORRY_AXIOM})
_THEOREMS = frozenset({"theorem", "lemma"})
_SCOPES = frozenset({"namespace", "section", "mutual"})
# Not `open` or `set_option`, which may also stand inside a proof.
_COMMANDS = re.compile(
    "theorem|lemma|namespace|section|mutual|end|def|abbrev|example|instance|axiom|opaque|structure"
    "|class|inductive|variable|macro|macro_rules|syntax|elab|elab_rules|notation|#check|#eval"
)
_MODIFIERS = re.compile("private|protected|public|noncomputable|nonrec|unsafe|partial|meta")
_BINDINGS = re.compile("(?:let|have)(?:I|_fun)?")
_NAME_PART = re.compile(r"«[^»]*»|[^.]+")
# Unlike the bar of an absolute value, it is followed by a space or has no partner.
_ALTERNATIVE = re.compile(r"\|(?:\s|[^|\n]*=>)")


class Flag(Frozen):
    """A `sorry`, `admit` or `axiom` in the code."""

    word: str
    line: int


class Theorem(Frozen):
    name: str  # with its namespaces
    keyword: str  # "theorem" or "lemma"
    statement: str  # as written, from the keyword up to the proof
    doc: str
    line: int
    flags: tuple[Flag, ...] = ()  # those in its own text


class TheoremVerdict(Frozen):
    theorem: Theorem
    status: Status
    summary: str  # a plain sentence
    axioms: tuple[str, ...] = ()
    unusual_axioms: tuple[str, ...] = ()  # neither Lean's standard three nor `sorryAx`


class Verdict(Frozen):
    status: Status
    summary: str  # plain sentences
    theorems: tuple[TheoremVerdict, ...] = ()
    flags: tuple[Flag, ...] = ()
    toolchain: str = ""  # "" without a build record
    unusual_axioms: tuple[str, ...] = ()


class _Command(NamedTuple):
    doc: str
    tokens: list[tuple[Token, int]]  # each with its depth in brackets; the first is the keyword


def flags(text: str) -> list[Flag]:
    return _flags(tokens(text))


def theorems(text: str) -> list[Theorem]:
    found = []
    scopes: list[str] = []  # a namespace's name, or "" for a section
    for command in _commands(text):
        keyword, name = command.tokens[0][0], _name(command)
        parts = _NAME_PART.findall(name) or [""]
        if keyword.text in _SCOPES:
            scopes += parts if keyword.text == "namespace" else [""] * len(parts)
        elif keyword.text == "end":
            del scopes[-len(parts) :]
        elif keyword.text in _THEOREMS and name:
            full = parts[1:] if parts[0] == "_root_" else [*filter(None, scopes), *parts]
            statement = _dedent(text[keyword.start : _statement_end(text, command)], keyword.column)
            own = tuple(_flags(token for token, _ in command.tokens))
            found.append(
                Theorem(".".join(full), keyword.text, statement, command.doc, keyword.line, own)
            )
    return found


def verdict(record: Record) -> Verdict:
    """Only a build record earns "checked": the text can show a gap, but not the lack of one."""
    check, marks = record.check, tuple(flags(record.text))
    each = tuple(_judge(theorem, check) for theorem in theorems(record.text))
    unproved = sum(one.status == "sorry" for one in each)
    has_gap = any(flag.word in _GAPS for flag in marks)
    if check is None or any(one.theorem.name not in check.axioms for one in each):
        if has_gap or unproved:
            summary = "A proof is on file, but it rests on sorry. It was not checked here."
            return Verdict("sorry", summary, each, marks)
        return Verdict("unchecked", "A proof is on file. It was not checked here.", each, marks)
    unusual = tuple(sorted({axiom for one in each for axiom in one.unusual_axioms}))
    status: Status = "sorry" if unproved or (has_gap and not each) else "checked"
    if status == "sorry":
        what = f"{unproved} of {counted(len(each), 'theorem')}" if each else "it"
        verb = "rest" if unproved > 1 else "rests"
        summary = f"Not proved: {check.toolchain} compiled this file, but {what} {verb} on sorry."
    else:
        summary = f"Checked with {check.toolchain}."
        if has_gap:
            summary += " The file holds a sorry, on which none of its theorems rests."
    return Verdict(status, summary + _beyond(unusual), each, marks, check.toolchain, unusual)


def _judge(theorem: Theorem, check: LeanCheck | None) -> TheoremVerdict:
    axioms = check.axioms.get(theorem.name) if check else None
    if axioms is None:
        if any(flag.word in _GAPS for flag in theorem.flags):
            return TheoremVerdict(theorem, "sorry", "Rests on sorry.")
        return TheoremVerdict(theorem, "unchecked", "On file, not checked here.")
    unusual = tuple(sorted(set(axioms) - STANDARD_AXIOMS - {_SORRY_AXIOM}))
    if _SORRY_AXIOM in axioms:
        return TheoremVerdict(theorem, "sorry", "Rests on sorry.", axioms, unusual)
    standard = [axiom for axiom in axioms if axiom in STANDARD_AXIOMS]
    summary = "Checked." if axioms else "Checked. It uses no axiom."
    if standard:
        summary += f" It uses the standard {_axioms(standard)}."
    return TheoremVerdict(theorem, "checked", summary + _beyond(unusual), axioms, unusual)


def _axioms(names: list[str] | tuple[str, ...]) -> str:
    return f"{'axiom' if len(names) == 1 else 'axioms'} {listed(names)}"


def _beyond(unusual: tuple[str, ...]) -> str:
    return f" It assumes the non-standard {_axioms(unusual)}." if unusual else ""


def _flags(among: Iterable[Token]) -> list[Flag]:
    marked = (token for token in among if token.text in _GAPS or token.text == "axiom")
    return [Flag(token.text, token.line) for token in marked]


def _commands(text: str) -> Iterator[_Command]:
    command: _Command | None = None
    doc, depth, quoted = "", 0, False
    for token in tokens(text):
        if token.text == "#exit":
            break
        if not quoted and _starts_command(text, token, depth):
            if command:
                yield command
            command, doc, depth = _Command(doc, []), "", 0
        elif token.kind == "doc":
            doc = _dedent(token.text[3:].removesuffix("-/"), token.column + 4).strip()
        elif token.kind == "word" and not depth and not _MODIFIERS.fullmatch(token.text):
            doc = ""
        depth = max(depth - (token.kind == "close"), 0)
        if command and token.kind != "comment":
            command.tokens.append((token, depth))
        depth += token.kind == "open"
        # A macro's `(...) may hold whole commands, which declare nothing where they stand.
        quoted = depth > 0 and (quoted or text.endswith("`(", 0, token.end))
    if command:
        yield command


def _starts_command(text: str, token: Token, depth: int) -> bool:
    # The margin outranks the brackets, since a notation such as ]a, b[ leaves one open.
    if (depth and token.column) or not _COMMANDS.fullmatch(token.text):
        return False
    if token.text != "lemma":
        return True
    # Without Mathlib, `lemma` is an ordinary name.
    before = text[token.start - min(token.column, 80) : token.start].split() or ["in"]
    return bool(
        before[-1] == "in" or before[-1].endswith(("]", "-/")) or _MODIFIERS.fullmatch(before[-1])
    )


def _name(command: _Command) -> str:
    if len(command.tokens) < 2:
        return ""
    (keyword, _), (after, _) = command.tokens[:2]
    # A bare `section` or `end` is followed by the next command, on a line of its own.
    belongs = after.line == keyword.line or keyword.text in _THEOREMS | {"namespace"}
    # In `foo.{u}` the token stops before the dot, so universes need no care.
    return after.text if after.kind == "word" and belongs else ""


def _statement_end(text: str, command: _Command) -> int:
    bindings = 0  # each `let` in the statement owns one `:=` or `←`
    cases_column: int | None = None  # where the alternatives of a `match` in the statement stand
    previous = ""
    for token, depth in command.tokens:
        if depth:
            continue
        if _BINDINGS.fullmatch(token.text):
            bindings += 1
        elif token.kind == "assign" and bindings:
            bindings -= 1
        elif token.text in (":=", "where"):
            return token.start
        elif token.kind == "bar" and _ALTERNATIVE.match(text, token.start):
            if previous in ("with", "fun"):
                cases_column = min(token.column, cases_column or token.column)
            elif cases_column is None or token.column < cases_column:
                return token.start
        previous = token.text
    return command.tokens[-1][0].end


def _dedent(text: str, columns: int) -> str:
    return re.sub(rf"\n {{0,{columns}}}", "\n", text).rstrip()
