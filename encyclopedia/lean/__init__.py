"""Proofs checked by the user's Lean, and the record of what it said."""
