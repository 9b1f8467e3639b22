"""Why a selector's regular expression found nothing."""

from encyclopedia.errors import ReadError
from encyclopedia.sources.files import Files
from encyclopedia.sources.snapshot import File
from encyclopedia.support.patterns import Pattern


def no_match(files: Files, file: File, source: str, what: str, hidden: str) -> ReadError:
    lines = files.document(file).lines
    if found := Pattern(source).matching(lines):
        fix = f"line {found[0] + 1} matches, but it stands {hidden}"
        fix = next((slip.cause for slip in files.document(file).slips), fix)
    elif found := Pattern(source, ignore_case=True).matching(lines):
        fix = f"line {found[0] + 1} matches in another letter case"
    elif found := Pattern(source).matching(" ".join(line.split()) for line in lines):
        fix = f"line {found[0] + 1} matches but for a double or no-break space: write \\s+ there"
    else:
        fix = "it is a regular expression, tried line by line: escape ( ) [ ] | . * + ?"
    return ReadError(f"no {what} matches '{source}' in {files.at(file)}", fix)
