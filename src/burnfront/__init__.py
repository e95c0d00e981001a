"""Learn from combustion data: detonation regimes, chemistry surrogates and grain design."""

__version__ = "0.2.0"
