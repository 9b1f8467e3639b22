"""The marks that curated text may hold besides Markdown."""

import re

from encyclopedia.formats.markdown.math import MATH

ENTRY_LINK = re.compile(r"\[\[([a-z0-9][a-z0-9-]*)(?:\|([^\]\n]+))?\]\]")
VALUE = re.compile(r"\{\{ *([A-Za-z_][\w.-]*) *\}\}")
CODE_SPAN = re.compile(r"`([^`\n]+)`")
FILE_REFERENCE = re.compile(r"([^/\\\s]+)[/\\](.+?)(?::(\d{1,9})(?:[-\u2013](\d{1,9}))?)?")
COMMIT_REFERENCE = re.compile(r"(?<![\w.-])([\w.-]+) ((?=[a-f]*\d)[0-9a-f]{7,64})(?![\w-])")
_CODE_OR_MATH = re.compile(rf"`[^`]*`|\\\$|{MATH.pattern}")


def without_code_and_math(text: str) -> str:
    return _CODE_OR_MATH.sub(" ", text)
