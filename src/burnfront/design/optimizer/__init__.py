"""The search for grains that meet a brief. `burnfront.design` exports its public names."""
