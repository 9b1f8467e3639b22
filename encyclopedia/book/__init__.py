"""The book as its own tool reads it: its chapters, their names, and its macros."""
