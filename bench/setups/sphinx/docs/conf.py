extensions = ["myst_parser"]
myst_enable_extensions = ["dollarmath"]
html_copy_source = False
# A menu of every page, on every page, would make the time quadratic.
html_sidebars: dict[str, list[str]] = {"**": []}
