"""A citation of one revision of an entry, and its forms."""
