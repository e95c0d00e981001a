"""Formulas for one cell, written once in Python and turned into machine code for many.

`expressions` records the arithmetic, `program` orders it over a workspace, `llvm` prints it
with one cell in each lane of a vector, and `native` compiles, caches and calls it.
"""
