"""How well `design optimize` finds hidden grains. Both studies take minutes.

python -m benchmarks.design_search hidden   # stars, finocyls and wagon wheels
python -m benchmarks.design_search stored   # 3-D finocyls, against differential evolution
"""

import time

import numpy as np
import typer

from benchmarks import hidden_grains as grain_hidden
from benchmarks import stored_starts as grain_stored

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
