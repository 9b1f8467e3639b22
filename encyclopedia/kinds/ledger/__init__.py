"""Ledger rows."""
