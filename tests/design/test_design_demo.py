from functools import partial

from burnfront.design import DesignModel, fit_model, read_design_table
from burnfront.design.learning.tuning import usual_settings
from burnfront.studies import grain, grain_demo


def test_the_demo_writes_its_report_and_files(burnfront, tmp_path, monkeypatch, model, read_report):
    def quick_fit(table, method, seed):
        if method == "graded":
            return model
        return fit_model(table.rows(slice(None, None, 17)), method, seed, usual_settings(1))

    # Other tests judge the models; this one checks that the study holds together.
    monkeypatch.setattr(grain, "fit_model", quick_fit)
    monkeypatch.setattr(grain_demo, "run", partial(grain.run, starts=4))
    monkeypatch.chdir(tmp_path)
    result = burnfront("demo", "grain", "--json").json["grain"]
    assert result["redesign"]["neutrality"] < 0.5
    page = read_report("demo/grain.html")
    assert len(page.images) == 6
    for name, count in {"neutral": "11,524", "near": "7,564", "excluded": "30,412"}.items():
        assert [name, count, count] in page.rows
    assert page.numbers("smallest margin of a neutral one")[0] == 0.0106
    assert page.numbers("burnfront's default")[-2] > 99.5
    assert sum(len(slivers) for slivers, _ in page.plotted("slivers")) == 20_000
    assert read_design_table("demo/stars.csv").counts()["near"] == 7564
    assert DesignModel.load("demo/stars.model").requirement.measure == "published"
