"""The solvers. `steady` steps in depth, where one depth serves all grains; `marching` in time."""
