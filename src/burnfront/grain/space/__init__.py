"""Burn-back in three dimensions, without a grid.

`bodies` cuts the propellant out of its case as a mesh, and `surface` finds the faces, edges and
vertices that burn. `rays` spreads rays over `patches` of them, with more where `miscounts` asks
for them, and `reach` finds how far each travels. `tallies` sums the curves, and `sweep` drives
them. All work in units of the case's radius.
"""
