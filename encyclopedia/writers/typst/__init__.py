"""The encyclopedia as a book: its composed pages, set by Typst."""

from encyclopedia.writers.typst.pdf_book import make_pdf

__all__ = ["make_pdf"]
