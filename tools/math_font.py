"""Makes the site's math font from STIX Two Math 2.12, as Google Fonts has it.

Usage: python tools/math_font.py STIXTwoMath-Regular.ttf. It needs fonttools and brotli.
"""

import sys
from itertools import pairwise
from pathlib import Path

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont

_TARGET = Path(__file__).parent.parent / "templates/static/fonts/stix-two-math.woff2"
_ROUNDHAND = 0xFE01
_PRIMES = (0x2032, 0x2033, 0x2034, 0x2057)


def _add_roundhand(font: TTFont) -> None:
    r"""\mathscr is written as a letter and a variation selector, which the font lacks."""
    glyphs = set(font.getGlyphOrder())
    (variants,) = (table for table in font["cmap"].tables if table.format == 14)
    forms = ((code, f"{name}.ss01") for code, name in font.getBestCmap().items())
    variants.uvsDict[_ROUNDHAND] = [(code, name) for code, name in forms if name in glyphs]


def _mend_connectors(font: TTFont) -> None:
    """Some arrowheads have theirs on the wrong side, and Chromium then stretches nothing."""
    variants = font["MATH"].table.MathVariants
    least = variants.MinConnectorOverlap
    for assembly in filter(None, (one.GlyphAssembly for one in variants.HorizGlyphConstruction)):
        for left, right in pairwise(assembly.PartRecords):
            left.EndConnectorLength = max(left.EndConnectorLength, 2 * least)
            right.StartConnectorLength = max(right.StartConnectorLength, 2 * least)


def _lower_primes(font: TTFont) -> None:
    """Chromium does not choose their script forms, and so raises them twice."""
    for table in (one for one in font["cmap"].tables if one.format != 14):
        for code in _PRIMES:
            table.cmap[code] = table.cmap[code].removesuffix(".ssty") + ".ssty"


def main(source: str) -> None:
    font = TTFont(source, recalcTimestamp=False)
    _add_roundhand(font)
    _mend_connectors(font)
    _lower_primes(font)
    subsetter = Subsetter(Options(layout_features=["ccmp", "locl"], hinting=False))
    subsetter.populate(unicodes=[*font.getBestCmap(), 0xFE00, _ROUNDHAND])
    subsetter.subset(font)
    font.flavor = "woff2"
    font.save(_TARGET)


if __name__ == "__main__":
    main(sys.argv[1])
