"""The one search, behind `optimize` and `redesign`. `burnfront.design` exports its names."""
