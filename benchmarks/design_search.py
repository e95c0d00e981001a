"""How well the search does. Each study takes minutes in full; `--cases` makes it shorter.

python -m benchmarks.design_search hidden      # stars, finocyls and wagon wheels, from their curves
python -m benchmarks.design_search motors      # whole motors, from a team's numbers
python -m benchmarks.design_search neutral     # neutral stars, with the web kept
python -m benchmarks.design_search redesigns   # the paper's redesign, from random starts
python -m benchmarks.design_search training    # `design train` on the paper's table, by seed
python -m benchmarks.design_search stored      # 3-D finocyls, against differential evolution
"""

import time
from dataclasses import replace

import numpy as np
import typer

from benchmarks import hidden_grains as grain_hidden
from benchmarks import hidden_motors, neutral_stars
from benchmarks import stored_starts as grain_stored
from burnfront.design import PAPER, Requirement, build_database, fit_model, score, train
from burnfront.studies.grain_searches import METHODS, compare, fresh_stars

PUBLISHED = replace(PAPER, requirement=Requirement("published"))

app = typer.Typer(add_completion=False)


@app.command()
def hidden(cases: int = 100, seed: int = 2027) -> None:
    results = []
    for each in grain_hidden.recoveries(cases, seed):
        results.append(each)
        print(
            f"{each.hidden.shape.name:12} found as {each.found.shape.name:12} {each.error:7.3%}"
            f" {each.burn_backs:5} burn-backs {each.cpu_seconds:5.2f} s",
            flush=True,
        )
    errors, seconds = np.array([(each.error, each.cpu_seconds) for each in results]).T
    print(f"Within {grain_hidden.GOAL:.1%}: {(errors <= grain_hidden.GOAL).sum()} of {cases}.")
    print(f"Median error {np.median(errors):.2%}.")
    print(f"CPU time: median {np.median(seconds):.2f} s, longest {seconds.max():.2f} s.")


@app.command()
def motors(cases: int = 100, seed: int = 2027, first: int = 0) -> None:
    results = []
    for case, each in enumerate(hidden_motors.outcomes(cases, seed, first), first):
        results.append(each)
        stack = f"{len(each.hidden.grains)} × {each.hidden.grains[0].shape.name}"
        fault = "" if each.holds else " One BREAKS a limit."
        print(f"{case:3} {stack:12} {each.cpu_seconds:5.2f} s  {each.verdict}{fault}", flush=True)
    seconds = [each.cpu_seconds for each in results]
    print(f"Met: {sum(each.is_met for each in results)} of {len(results)}.")
    print(f"Met in under 5 s: {sum(each.is_met and each.cpu_seconds < 5 for each in results)}.")
    print(f"Broke a limit when fired again: {sum(not each.holds for each in results)}.")
    print(f"CPU time: median {np.median(seconds):.2f} s, longest {max(seconds):.2f} s.")


@app.command()
def neutral(cases: int = 11) -> None:
    solvable = solved = 0
    for start, fixed, held, sigma, is_found in neutral_stars.outcomes(cases):
        solvable, solved = solvable + (held > 0), solved + (held > 0 and is_found)
        print(
            f"web {1e3 * start.web:4.1f} mm, {len(fixed)} fixed: {held:4} Sobol solutions; "
            f"{'found' if is_found else 'flattest'} σ = {sigma:.3f}",
            flush=True,
        )
    print(f"Found {solved} of the {solvable} that Sobol points hold.")


@app.command()
def redesigns(cases: int = 200, seed: int = 0, paper: bool = False) -> None:
    """With `--paper`, the paper's own model and searches are compared too."""
    table = build_database(PUBLISHED)
    model = fit_model(table, seed=seed)
    found = compare(model, fit_model(table, "paper") if paper else model, cases, seed)
    for name in METHODS if paper else METHODS[-1:]:
        print(f"{name}: {found.solved[name]} of {found.solvable}; {found.neutral[name]} neutral")


@app.command()
def training(cases: int = 5) -> None:
    table, fresh = build_database(PUBLISHED), fresh_stars(20_000, PUBLISHED.requirement, seed=11)
    for seed in range(cases):
        found = score(train(table, seed=seed).model, fresh)
        print(
            f"seed {seed}: {found.accuracy:.2%} right, {found.false_neutral:.2%} false", flush=True
        )


@app.command()
def stored(cases: int = 4, population: int = 6, seed: int = 2027) -> None:
    started = time.process_time()
    table = grain_stored.stored_table(seed)
    print(f"The table: {len(table)} burn-backs, {time.process_time() - started:.1f} s of CPU.")
    results = []
    for case in grain_stored.compare(table, cases, population, seed):
        results.append(case)
        print(
            *(f"{k}: {v.burn_backs} ({v.misfit:.2%})" for k, v in case.items()),
            sep="; ",
            flush=True,
        )
    for name in results[0]:
        print(f"{name}: {np.mean([case[name].burn_backs for case in results]):.0f} on average")


if __name__ == "__main__":
    app()
