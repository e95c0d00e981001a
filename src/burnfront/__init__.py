"""Learn from combustion data: detonation regimes, chemistry surrogates and grain design."""
