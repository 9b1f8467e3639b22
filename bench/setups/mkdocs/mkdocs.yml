site_name: Benchmark
theme:
  name: material
# A menu of every page, on every page, would make the time quadratic.
nav:
  - index.md
validation:
  nav:
    omitted_files: ignore
markdown_extensions:
  - tables
  - pymdownx.arithmatex:
      generic: true
