"""`init`: start a catalogue that builds."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from encyclopedia.commands import options
from encyclopedia.commands.options import CATALOG, Output
from encyclopedia.draft import start
from encyclopedia.errors import Report, refusal
from encyclopedia.support.disk import shown


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, metavar="DIR", help="(default: here)")
    add = parser.add_mutually_exclusive_group().add_argument
    help_text = "draft the entries from a repository's folder, or from a ledger"
    add("--from", dest="source", type=Path, metavar="PATH", help=help_text)
    add("--example", action="store_true", help="the example, with repositories to play in")


def run(arguments: Namespace, report: Report) -> Output:
    catalog = arguments.catalog or CATALOG
    if catalog.name != CATALOG.name:
        raise refusal(shown(catalog), f"init writes {CATALOG}", "rename it afterwards")
    folder = arguments.folder or catalog.parent
    told = start(folder, arguments.source, arguments.example, report)
    enter = "" if folder.resolve() == Path.cwd().resolve() else f"cd {shown(folder)} && "
    lines = [*told, f"Wrote {shown(folder / CATALOG)}", f"Next: {enter}encyclopedia build"]
    return options.summary(arguments, lines)
