"""TeX as a stream of tokens, from which arguments can be taken."""

import re
from collections.abc import Iterable

from encyclopedia.errors import ReadError

VERBATIM_NAMES = r"[BL]?[vV]erbatim\*?|lstlisting|minted|comment"
INLINE_VERBATIM = (
    r"(?:verb\*?|(?:lstinline|mintinline)(?:\[[^\]\n]{0,200}\])?(?:\{\w+\}(?=[{|]))?)"
    r"(?:(?P<brace>\{)|(?P<bar>[^a-zA-Z\s*]))(?P<words>.*?)(?:(?(brace)\}|(?P=bar))|(?=\n)|\Z)"
)
# An unclosed one runs to the end, as in TeX, which also keeps a search linear.
VERBATIM = (
    rf"\\begin\{{(?P<verbatim>{VERBATIM_NAMES})\}}"
    r"(?P<lines>(?s:.*?))(?:\\end\{(?P=verbatim)\}|\Z)"
    rf"|\\{INLINE_VERBATIM}|\\(?P<web>url|href)\{{(?P<address>[^{{}}\n]*)\}}"
)
_TOKEN = re.compile(VERBATIM + r"|\\[a-zA-Z]+|\\(?s:.)|%.*(?:\n[ \t]*+(?!\n))?|\s+|#[1-9]|.")


def is_word(token: str) -> bool:
    """Whether it is a command made of letters, which TeX ends at a space."""
    return token[:1] == "\\" and token[1:].isalpha()


def tokenize(source: str) -> list[str]:
    """Without comments. Verbatim text and web addresses are one token each."""
    return [found[0] for found in _TOKEN.finditer(source) if found[0][0] != "%"]


def joined(tokens: Iterable[str]) -> str:
    parts, last = [], ""
    for token in tokens:
        parts.append(" " + token if token[:1].isalpha() and is_word(last) else token)
        last = token
    return "".join(parts)


class Stream:
    def __init__(self, tokens: list[str]) -> None:
        self._ahead = tokens[::-1]

    def __bool__(self) -> bool:
        return bool(self._ahead)

    def peek(self) -> str:
        return self._ahead[-1] if self._ahead else ""

    def ahead(self, count: int) -> str:
        return "".join(self._ahead[: -count - 1 : -1])

    def take(self) -> str:
        return self._ahead.pop() if self._ahead else ""

    def rest(self) -> list[str]:
        tokens, self._ahead = self._ahead[::-1], []
        return tokens

    def push(self, tokens: list[str]) -> None:
        self._ahead += reversed(tokens)

    def skip_space(self) -> None:
        """Up to the end of the paragraph."""
        while self.peek().isspace() and self.peek().count("\n") < 2:
            self.take()

    def accept(self, token: str) -> bool:
        """Take `token` if it is next, with any space before it."""
        space = [self.take()] if self.peek().isspace() and self.peek().count("\n") < 2 else []
        if self.peek() == token:
            self.take()
            return True
        self.push(space)
        return False

    def until(self, closer: str) -> list[str]:
        """The tokens before the next `closer` outside braces, which is taken too."""
        tokens: list[str] = []
        depth = 0
        while token := self.take():
            if token == closer and depth <= 0:
                return tokens
            depth += (token == "{") - (token == "}")
            tokens.append(token)
        raise ReadError(f"a closing {closer} is missing")

    def argument(self) -> list[str]:
        self.skip_space()
        if self.peek() in ("", "}"):
            raise ReadError("a command lacks an argument")
        token = self.take()
        return self.until("}") if token == "{" else [token]

    def name(self) -> str:
        return "".join(self.argument()).strip()

    def optional(self) -> list[str] | None:
        return self.until("]") if self.accept("[") else None

    def environment(self, name: str) -> list[str]:
        r"""The body of an environment whose `\begin{name}` was just taken."""
        tokens: list[str] = []
        depth = 0
        while token := self.take():
            if token not in ("\\begin", "\\end"):
                tokens.append(token)
                continue
            inner = self.name()
            if inner == name:
                depth += 1 if token == "\\begin" else -1
                if depth < 0:
                    return tokens
            tokens += [token, "{", *inner, "}"]
        raise ReadError(f"\\end{{{name}}} is missing")
