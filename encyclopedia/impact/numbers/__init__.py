"""Numbers that a correction supersedes, and the lines that still print them."""
