"""Figures keep what draws, and nothing that runs or fetches."""

from xml.etree import ElementTree

import pytest

from encyclopedia.errors import ReadError
from encyclopedia.support.svg import safe_svg

OPEN = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink">'


def test_a_drawing_is_kept():
    drawing = (
        f"{OPEN}<defs><style>g &gt; * {{fill: url( '#p')}}</style><path id='m' d='M0 0'/></defs>"
        "<g id='image(1)' aria-label='The image(s)'/>"
        "<use xlink:href='#m' clip-path='url(#c)'/><text xml:space='preserve'>a &lt; é</text>"
        "<image href='data:image/png;base64,AAAA'/></svg>"
    )
    saved = (
        '<?xml version="1.0" encoding="iso-8859-1"?>\n'
        '<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd">\n' + drawing
    )
    assert ElementTree.canonicalize(safe_svg(saved)) == ElementTree.canonicalize(drawing)


def test_a_label_written_as_html_keeps_its_words():
    box = (
        '<foreignObject x="10" width="80px" height="24"><div xmlns="http://www.w3.org/1999/xhtml">'
        "<b>a</b> &lt; b<br/>c<script>evil()</script></div></foreignObject>"
    )
    label, switch = ElementTree.fromstring(safe_svg(f"{OPEN}{box}<switch>{box}</switch></svg>"))
    assert (label.text, label.get("x"), label.get("y")) == (" a < b c", "50", "12")
    assert label.tag.endswith("}text") and len(label) == len(switch) == 0


def test_a_namespace_may_be_absent_or_an_entity():
    by_entity = '<!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg">]><svg xmlns="&ns;"/>'
    assert safe_svg(by_entity) == safe_svg("<svg/>") == f"{OPEN}</svg>\n"


@pytest.mark.parametrize(
    "inside",
    [
        "<script>evil()</script>",
        "<g onload='evil()' ONCLICK='evil()'/>",
        "<foreignObject><p>evil</p></foreignObject>",
        "<h:script xmlns:h='http://www.w3.org/1999/xhtml'>evil()</h:script>",
        "<a xlink:href=' javascript:evil()'/>",
        "<a><set attributeName='href' to='javascript:evil()'/></a>",
        "<image href='https://evil.invalid/a.png'/><use href='data:image/svg+xml,evil'/>",
        "<style>@import 'evil.css'; g {fill: u\\72l(evil.svg#a)}</style>",
        "<style>g {fill: ur<g/>l(evil.svg)}</style>",
        "<g style='fill: URL(\"//evil.invalid\")' xml:base='//evil.invalid'/>",
        "<?xml-stylesheet href='evil.css'?><!-- evil -->",
    ],
)
def test_what_runs_or_fetches_goes(inside):
    cleaned = safe_svg(f"{OPEN}{inside}<circle r='1'/></svg>")
    assert "evil" not in cleaned
    assert ElementTree.fromstring(cleaned)[-1].get("r") == "1"


@pytest.mark.parametrize(
    ("svg", "cause", "line"),
    [
        ("<svg>\n<g></svg>", "not well-formed", 2),
        ("\n\n<html/>", "starts with <html>", 3),
        ('<!DOCTYPE svg [<!ENTITY a "b"><!ENTITY c "&a;&a;">]><svg/>', 'entity "c"', 1),
        ('<!DOCTYPE svg [<!ENTITY a SYSTEM "other.txt">]><svg>&a;</svg>', 'entity "a"', 1),
        ("<svg>" + "<g>" * 200, "nests more than", 1),
    ],
    ids=range(5),
)
def test_refusals(svg, cause, line):
    with pytest.raises(ReadError, match=cause) as refusal:
        safe_svg(svg)
    assert refusal.value.line == line
