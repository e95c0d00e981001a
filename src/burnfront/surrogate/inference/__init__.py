"""What runs for each cell: inputs, routing, the guard and the networks."""
