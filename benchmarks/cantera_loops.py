"""Chemistry as a user of Cantera would write it for speed: one reactor serves every case."""

import cantera
import numpy as np

IGNITION_REFERENCE = (1e-6, 1e-15)
"""Tolerances at which the delays are within 1e-5 of their limit."""
IGNITION_LOOSEST = (1e-3, 1e-11)
"""The loosest that we found to keep them within 0.5 %."""


def rates(gas, T, rho, Y):
    found = np.empty_like(Y)
    for cell, gas.TDY in enumerate(zip(T, rho, Y, strict=True)):
        found[cell] = gas.net_production_rates
    return found * gas.molecular_weights


def advance(gas, states, dt, hold="volume", rtol=1e-6, atol=1e-12):
    """The mass fractions after a step from each T, density and Y."""
    kind = cantera.IdealGasReactor if hold == "volume" else cantera.IdealGasConstPressureReactor
    reactor = kind(gas, clone=False)
    network = cantera.ReactorNet([reactor])
    network.rtol, network.atol = rtol, atol
    ended = []
    for gas.TDY in zip(*states, strict=True):
        reactor.syncState()
        network.initial_time = 0
        network.advance(dt)
        ended.append(gas.Y)
    return np.array(ended)


def methane_delays(cases, rtol, atol):
    """By GRI-3.0, for each equivalence ratio, pressure and T. Each stops soon after its peak."""
    gas = cantera.Solution("gri30.yaml", transport_model=None)
    reactor = cantera.IdealGasReactor(gas, clone=False)
    network = cantera.ReactorNet([reactor])
    network.rtol, network.atol = rtol, atol
    delays = []
    for ratio, pressure, temperature in cases:
        gas.TP = temperature, pressure
        gas.set_equivalence_ratio(ratio, "CH4", "O2:1,N2:3.76")
        reactor.syncState()
        network.initial_time = 0.0
        times, temperatures, steepest = [0.0], [temperature], 0.0
        while times[-1] < 100:
            times.append(network.step())
            temperatures.append(reactor.T)
            slope = (temperatures[-1] - temperatures[-2]) / (times[-1] - times[-2])
            steepest = max(steepest, slope)
            if temperatures[-1] > temperature + 700 and slope < 0.2 * steepest:
                break
        delays.append(_peak(np.array(times), np.array(temperatures)))
    return np.array(delays)


def _peak(times, temperatures):
    slopes, middles = np.diff(temperatures) / np.diff(times), (times[1:] + times[:-1]) / 2
    at = slopes.argmax().clip(1, len(slopes) - 2)
    near = slice(at - 1, at + 2)
    step = np.ptp(middles[near])
    a, b, _ = np.polyfit((middles[near] - middles[at]) / step, slopes[near], 2)
    return middles[at] - step * b / (2 * a)
