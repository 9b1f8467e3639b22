"""Plumbing that any program needs: cache, workers, disk, text and limits."""
