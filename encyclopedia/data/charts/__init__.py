"""A table's chart, as SVG."""
