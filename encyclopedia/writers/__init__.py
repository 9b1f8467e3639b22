"""A composed page as HTML, Markdown, plain text, a search document, Typst and citations."""
