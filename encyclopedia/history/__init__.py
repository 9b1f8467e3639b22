"""When a record, a value or a line changed. No other package reads a repository's log."""
