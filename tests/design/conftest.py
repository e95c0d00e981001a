from dataclasses import replace

import pytest

from burnfront.design import PAPER, Requirement, build_database, fit_model
from burnfront.studies.grain_searches import fresh_stars


@pytest.fixture(scope="session")
def published():
    return replace(PAPER, requirement=Requirement("published"))


@pytest.fixture(scope="session")
def paper_table(published):
    return build_database(published)


@pytest.fixture(scope="session")
def model(paper_table):
    return fit_model(paper_table)


@pytest.fixture(scope="session")
def model_file(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("design") / "stars.model"
    model.save(path)
    return path


@pytest.fixture(scope="session")
def fresh(published):
    return fresh_stars(5000, published.requirement, seed=11)


@pytest.fixture
def with_svm():
    """Makes a model whose neutrality machine is changed."""

    def changed(model, **changes):
        estimator = model.neutrality.estimator
        estimator = replace(estimator, svm=replace(estimator.svm, **changes))
        return replace(model, neutrality=replace(model.neutrality, estimator=estimator))

    return changed
