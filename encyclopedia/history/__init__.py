"""Excerpts to the commits that they date from."""
