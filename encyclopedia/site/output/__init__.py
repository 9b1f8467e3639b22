"""Runs the jobs of a site, and changes its folder safely."""
