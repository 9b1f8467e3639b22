"""Our short cuts leave a user's template meaning what Jinja says it means."""

import jinja2
import pytest
from encyclopedia.site.quick_jinja import QuickEnvironment
from markupsafe import Markup

PARTS = {
    "part": "[{{ word }} {{ item|default('none') }}]{% set word = 'inner' %}",
    "base": "<{% block body %}base {{ word }}{% endblock %}>",
    "child": '{% extends "base" %}{% block body %}{{ super() }}!{% endblock %}',
}


@pytest.mark.parametrize(
    "source",
    [
        "{{ word }} {{ safe }} {{ 3 }} {{ none }} {{ [word] }} {{ word ~ safe }}",
        '{% for item in word %}{% include "part" %}{% endfor %}{{ word }}',
        '{% include ["absent", "part"] %}{% include "absent" ignore missing %}',
        '{% include "part" without context %}{% include "child" %}',
        '{% set kept %}{{ word }}{% include "part" %}{% endset %}{{ kept }}{{ kept|length }}',
        '{% filter upper %}{{ word }}{% include "part" %}{% endfilter %}',
        '{% macro m(item) %}{% include "part" %}{{ caller() }}{% endmacro %}'
        "{% call m(word) %}{{ word.upper() }}{% endcall %}",
        '{% autoescape false %}{{ word }}{% include "part" %}{% endautoescape %}',
        '{% extends "base" %}{% block body %}{% include "part" %}{% endblock %}',
    ],
)
def test_it_renders_as_jinja_does(source):
    def render(kind):
        environment = kind(loader=jinja2.DictLoader({**PARTS, "page": source}), autoescape=True)
        return environment.get_template("page").render(word="<a'&\">", safe=Markup("<b>"))

    assert render(QuickEnvironment) == render(jinja2.Environment)
