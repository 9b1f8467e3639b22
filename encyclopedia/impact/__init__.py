"""What a change touches: the lines of the book that rely on an entry, and unused corrections."""
