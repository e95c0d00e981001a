"""The one rule for what a command may replace."""

import os

import pytest

from burnfront.errors import InputError
from burnfront.store import atomic_path, claim, guarding_outputs, write_text


def command(path, text, kind="curves", **settings):
    with guarding_outputs():
        claim({kind: path}, **settings)
        write_text(path, text)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "out.csv"


def test_own_output_is_replaced_even_after_a_move(file):
    command(file, "first")
    command(file, "second")
    moved = file.rename(file.with_name("moved.csv"))
    command(moved, "third")
    assert moved.read_text() == "third"
    assert list(file.parent.iterdir()) == [moved]


@pytest.mark.parametrize("history", ["a user's", "edited", "of another kind", "updated"])
def test_any_other_file_needs_force(file, history):
    if history != "a user's":
        command(file, history[:5], "report" if history == "of another kind" else "curves")
    if history in ("a user's", "edited"):
        file.write_text("edits")
    if history == "updated":
        with guarding_outputs():
            claim({}, [file], updates={"curves": file})
            write_text(file, "the user's names")
    before = file.read_text()
    with guarding_outputs(), pytest.raises(InputError, match=r"out\.csv exists.*force=True"):
        claim({"curves": file})
    assert file.read_text() == before
    command(file, "new", force=True)
    assert file.read_text() == "new"


@pytest.mark.parametrize("link", [None, os.link, os.symlink])
def test_an_input_is_never_replaced_under_any_name(file, link):
    command(file, "ours")
    other = file.with_name("other.csv") if link else file
    if link:
        link(file, other)
    with pytest.raises(InputError, match="also an input"):
        command(other, "new", inputs=[file], force=True)
    assert file.read_text() == "ours"


def test_two_outputs_cannot_share_a_name(file):
    with pytest.raises(InputError, match="another output"):
        claim({"curves": file, "report": file})


def test_a_file_that_comes_during_the_work_is_kept_and_so_is_the_result(file):
    with guarding_outputs(), pytest.raises(InputError, match="This result is kept as"):
        claim({"curves": file})
        with atomic_path(file) as partial:
            partial.write_text("result")
            file.write_text("the user's")
    assert file.read_text() == "the user's"
    assert {each.read_text() for each in file.parent.iterdir()} == {"result", "the user's"}


def test_a_folders_claim_covers_its_files(tmp_path):
    (tmp_path / "mine.txt").write_text("the user's")
    for _ in range(2):
        with guarding_outputs():
            claim({"demo": tmp_path})
            write_text(tmp_path / "ours.txt", "ours")
            with pytest.raises(InputError, match=r"mine\.txt exists"):
                write_text(tmp_path / "mine.txt", "ours")
    assert (tmp_path / "mine.txt").read_text() == "the user's"
