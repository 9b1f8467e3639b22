"""The marks that only the catalogue's own text has: `[[links]]` and `{{values}}`."""

import re

ENTRY_LINK = re.compile(r"\[\[([a-z0-9][a-z0-9-]*)(?:\|([^\]\n]+))?\]\]")
VALUE = re.compile(r"\{\{ *([A-Za-z_][\w.-]*) *\}\}")
