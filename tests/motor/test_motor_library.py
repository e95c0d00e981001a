import doctest
import multiprocessing
import pickle
import shutil
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import pytest

from burnfront import motor
from burnfront.grain import Cone, Grain


@pytest.mark.filterwarnings("ignore::burnfront.errors.BurnfrontWarning")
def test_the_examples_in_help_run(example, tmp_path, monkeypatch):
    shutil.copytree(example.parent, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    public = {name: getattr(motor, name) for name in motor.__all__}
    runner = doctest.DocTestRunner()
    for name, each in {"motor": motor, **public}.items():
        runner.run(doctest.DocTestParser().get_doctest(each.__doc__, dict(public), name, "", 0))
    assert runner.tries > 15 and not runner.failures


def test_a_process_pool_maps_over_motors_with_cones(bates):
    cones = [Cone(outer_radius=0.023, forward_radius=0.006, aft_radius=r) for r in (0.009, 0.012)]
    motors = [replace(bates, grains=[Grain(shape=cone, length=0.2)]) for cone in cones]
    here = [pickle.loads(pickle.dumps(motor.simulate(each))) for each in motors]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        there = list(pool.map(motor.simulate, motors))
    assert [each.to_dict() for each in there] == [each.to_dict() for each in here]
