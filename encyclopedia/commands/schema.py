"""`schema`: print the catalogue's JSON Schema."""

from argparse import ArgumentParser, Namespace

from encyclopedia.catalog.keys import json_schema
from encyclopedia.commands.options import Output
from encyclopedia.errors import Report


def add_options(parser: ArgumentParser) -> None:
    """Add nothing: `schema` has only the common options."""


def run(arguments: Namespace, report: Report) -> Output:
    return Output([json_schema().rstrip("\n")])
