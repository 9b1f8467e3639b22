"""The catalogue's entries with their records: selected, stamped, or carried over."""
