"""The encyclopedia as a book: its composed pages, set by Typst."""
