"""Burn-back in two dimensions, without a grid.

`outline` describes a port, and `merge` and `boundary` reduce it to one boundary of lines and arcs.
`sources` orders what burns, `reach` finds how far a point of it travels, `handover` where its stop
changes, `tracing` follows that along, `strips` sums the curves, and `sweep` drives them.
Kernels work in units of the case's radius, with points as complex numbers.
"""
