"""Cantera's mechanisms, written in OpenFOAM's format."""

import math

import cantera


def _listed(values):
    return f"( {' '.join(map(str, values))} )"


def thermo_text(gas):
    text = ""
    for species in gas.species():
        fit = species.thermo.input_data
        low, *common, high = fit["temperature-ranges"]
        # OpenFOAM's entropies are at 1 bar.
        shift = math.log(species.thermo.reference_pressure / 1e5)
        rows = [_listed([*row[:6], row[6] + shift]) for row in fit["data"]]
        atoms = " ".join(f"{symbol} {count:g};" for symbol, count in species.composition.items())
        text += f"""
{species.name}
{{
    specie {{ molWeight {species.molecular_weight}; }}
    thermodynamics
    {{
        Tlow {low}; Thigh {high}; Tcommon {common[0]};
        highCpCoeffs {rows[-1]};
        lowCpCoeffs {rows[0]};
    }}
    transport {{ As 1.7e-6; Ts 170; }}
    elements {{ {atoms} }}
}}
"""
    return text


def _arrhenius(rate):
    return f"A {rate['A']}; beta {rate['b']}; Ta {rate['Ea'] / cantera.gas_constant};"


def _side(counts):
    return " + ".join(f"{count:g}{name}" for name, count in counts.items())


def _kind_and_rate(gas, reaction, third_body):
    rate = reaction.rate.input_data
    if not reaction.third_body:
        return "Arrhenius", _arrhenius(rate["rate-constant"])
    pairs = [f"({name} {reaction.third_body.efficiency(name)})" for name in gas.species_names]
    partners = f"coeffs {len(pairs)}{_listed(pairs)};"
    if "rate-constant" in rate:
        return f"{third_body}Arrhenius", f"{_arrhenius(rate['rate-constant'])} {partners}"
    troe = rate.get("Troe")
    blend = (
        "alpha {A}; Tsss {T3}; Ts {T1}; Tss {T2};".format_map({"T2": 1e15} | troe) if troe else ""
    )
    return f"Arrhenius{'Troe' if troe else 'Lindemann'}FallOff", (
        f"k0 {{ {_arrhenius(rate['low-P-rate-constant'])} }} "
        f"kInf {{ {_arrhenius(rate['high-P-rate-constant'])} }} "
        f"F {{ {blend} }} thirdBodyEfficiencies {{ {partners} }}"
    )


def species_text(gas):
    return f"species {gas.n_species} {_listed(gas.species_names)};\n"


def reactions_text(gas, foundation=False):
    third_body, ending = ("ThirdBody", "") if foundation else ("thirdBody", "Reaction")
    text = "reactions\n{\n"
    for number, reaction in enumerate(gas.reactions()):
        kind, rate = _kind_and_rate(gas, reaction, third_body)
        text += f"""    reaction-{number}
    {{
        type {"" if reaction.reversible else "ir"}reversible{kind}{ending};
        reaction "{_side(reaction.reactants)} = {_side(reaction.products)}";
        {rate}
    }}
"""
    return text + "}\n"
