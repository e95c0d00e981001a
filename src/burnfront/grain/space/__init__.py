"""Burn-back in three dimensions, without a grid.

`bodies` builds ports, and `surface` cuts one to its case and finds its faces, edges and vertices.
`rays` spreads rays over them, `reach` finds how far each travels, and `tallies` sums the curves.
Kernels work in units of the case's radius.
"""
