"""A name for a species, regime, motor or file stays text in code, pages and tables."""

import csv
import ctypes
import shutil
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import cantera
import pytest
import tomli_w

from burnfront.documents import read_toml

NAME = '@A1+1"><script>$\\x{$*/{{7*7}}%s'
"""A formula, markup, Matplotlib's mathematics, and the ends of a string and a comment in C."""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.texts = []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.texts += [value or "" for _, value in attrs]

    def handle_data(self, data):
        if self.lasttag != "script":
            self.texts.append(data)

    def shows(self, name):
        return any(name in text for text in self.texts)


def text_cells(path, name):
    """The cells of a table that hold `name`, none of which a spreadsheet may run."""
    with path.open(newline="", encoding="utf-8") as file:
        cells = {cell for row in csv.reader(file) for cell in row if name in cell}
    assert not any(cell.startswith("@") for cell in cells)
    return cells


@pytest.fixture
def mechanism(folder):
    """Hydrogen's mechanism, with argon under another name."""
    gas = cantera.Solution("h2o2.yaml")
    data = [species.input_data for species in gas.species()]
    data[gas.species_index("AR")]["name"] = NAME
    cantera.Solution(
        thermo="ideal-gas",
        kinetics="gas",
        species=[cantera.Species.from_dict(entry) for entry in data],
        reactions=[each for each in gas.reactions() if "AR" not in str(each.input_data)],
    ).write_yaml("renamed.yaml")
    return "renamed.yaml"


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_a_species_in_c(burnfront, folder, mechanism):
    species = burnfront("chemistry", "export", mechanism, "-o", "gas.c", "--json").json["species"]
    subprocess.run(["cc", "-Werror", "-shared", "-fPIC", "gas.c", "-o", "gas.so"], check=True)
    names = (ctypes.c_char_p * len(species)).in_dll(
        ctypes.CDLL(folder / "gas.so"), "burnfront_species"
    )
    assert NAME in species
    assert [name.decode() for name in names] == species


def test_a_species_in_a_table_and_a_figure(burnfront, folder, mechanism):
    outputs = ("-o", "znd.csv", "--report", "znd.html")
    run = burnfront("detonation", "znd", "-m", mechanism, "--mixture", "H2:2,O2:1", *outputs)
    assert run.code == 0, run.err
    assert text_cells(folder / "znd.csv", NAME)
    assert "<script" not in (folder / "znd.html").read_text(encoding="utf-8")


def test_a_regime_in_a_page_and_a_table(burnfront, folder):
    fit = burnfront("regimes", "fit", "injector.nc", "-o", "m.regimes", "--name", f"1={NAME}")
    assert fit.code == 0, fit.err
    label = burnfront(
        "regimes", "label", "m.regimes", "injector.nc", "-o", "out.csv", "--report", "out.html"
    )
    assert label.code == 0, label.err
    assert Page(folder / "out.html").shows(NAME)
    text_cells(folder / "out.csv", NAME)


def test_a_motor_in_a_page_and_in_engine_files(burnfront, folder):
    motor = read_toml("examples/bates.toml")
    motor["name"] = motor["propellant"]["name"] = motor["hardware"]["maker"] = NAME
    (folder / "named.toml").write_text(tomli_w.dumps(motor), encoding="utf-8")
    outputs = ("--report", "out.html", "--export", "out.rse", "--export", "out.eng")
    run = burnfront("motor", "simulate", "named.toml", *outputs)
    assert run.code == 0, run.err
    assert Page(folder / "out.html").shows(NAME)
    assert ElementTree.parse("out.rse").find(".//engine").get("mfg") == NAME
    lines = [line for line in (folder / "out.eng").read_text().splitlines() if line[0] != ";"]
    assert [len(line.split()) for line in lines] == [7] + [2] * (len(lines) - 1)


def test_a_grains_file_name_in_a_page(burnfront, folder):
    name = NAME.replace("/", "") + ".toml"
    shutil.copy("grain.toml", name)
    assert burnfront("grain", "burnback", name, "--report", "out.html").code == 0
    assert Page(folder / "out.html").shows(name.removesuffix(".toml"))


def test_results_print_on_an_output_that_lacks_their_symbols(folder, start):
    process = start("motor simulate examples/bates.toml", PYTHONIOENCODING="ascii")
    out, err = process.communicate()
    assert (process.returncode, "N?s" in out) == (0, True), err
