"""TeX formulas: their tokens and macros, as MathML and as one line of text."""
