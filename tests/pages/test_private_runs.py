"""What visitors see of a private run, and what a page says when its model goes."""

import io
import shutil

import pytest
from streamlit.testing.v1 import AppTest

import seqlens
from seqlens.runs.archive import export_model, import_run
from seqlens.runs.library import list_library, rename_run
from seqlens.runs.privacy import set_shared
from seqlens.serving import ALLOW_TRAINING
from seqlens.storage import app_folder
from ui.navigation import PAGES
from ui.state.departures import DEPARTURES

NAMING_A_RUN = ("model", "models", "net", "rival", "guests", "run", "tr_from", "tr_overlay")
VIEWS = [
    *((page, {}) for page in PAGES),
    ("train", {"tr_tab": "All runs"}),
    ("evaluate", {"on": "Test split"}),
    ("teacher_forcing", {"section": "schedules"}),
    ("translate", {"view": "explain"}),
]


@pytest.fixture(autouse=True)
def be_owner(monkeypatch):
    DEPARTURES.clear()
    monkeypatch.setenv(ALLOW_TRAINING, "1")
    return lambda is_owner: monkeypatch.setenv(ALLOW_TRAINING, str(int(is_owner)))


def open_page(name, **query):
    page = AppTest.from_file(str(app_folder() / "app.py"), default_timeout=300)
    page.query_params.update(query)
    return checked(page.switch_page(f"pages/{name}.py").run())


def checked(page):
    assert not page.exception
    return page


def all_sent(page):
    return "".join(str(node.proto) for node in page.main if getattr(node, "proto", None))


def notes(page):
    return " ".join(element.proto.body for element in page.get("html"))


def press(page, label):
    return checked(next(b for b in page.button if b.label == label).click().run())


def delete_in_another_tab(name):
    page = open_page("train", run=name)
    press(page.checkbox(f"tr_sure-{name}").check().run(), "Delete")


def rename_in_another_tab(name, new):
    page = open_page("train", run=name)
    page.text_input(f"tr_rename-{name}").set_value(new)
    press(page, "Rename")


@pytest.mark.parametrize(("page", "query"), VIEWS)
def test_a_visitor_finds_no_trace_of_a_private_run(finished, be_owner, page, query):
    """One run is asked for in every parameter. Neither it nor its copy may be offered or shown."""
    shutil.copytree(finished.folder, finished.folder.with_name("unasked"))
    secrets = ("unasked", "pairs.tsv", 'options: "mine"', *seqlens.load("mine").model.data.examples)
    be_owner(False)
    sent = all_sent(open_page(page, **query, **dict.fromkeys(NAMING_A_RUN, "mine")))
    assert not [secret for secret in secrets if secret in sent]


def test_a_guessed_name_is_answered_like_one_that_never_was(finished, be_owner):
    shutil.copytree(finished.folder, finished.folder.with_name("gone"))
    delete_in_another_tab("gone")
    be_owner(False)
    said = {notes(open_page("translate", model=n)).replace(n, "") for n in ("mine", "gone", "nope")}
    assert len(said) == 1


def test_sharing_shows_a_run_to_visitors_until_it_is_taken_back(finished, be_owner):
    owner = press(open_page("train"), "Share with visitors")
    be_owner(False)
    visitor = open_page("translate", model="mine")
    assert visitor.selectbox("model").value == "mine"
    assert not open_page("train").get("download_button")
    be_owner(True)
    press(owner, "Stop sharing")
    be_owner(False)
    assert "“mine” is no longer available, so the page shows en-fr" in notes(visitor.run())


def test_a_visitor_is_not_told_the_new_name_of_a_run_that_is_private_again(finished, be_owner):
    set_shared(finished, is_shared=True)
    be_owner(False)
    visitor = open_page("translate", model="mine")
    be_owner(True)
    set_shared(finished, is_shared=False)
    rename_in_another_tab("mine", "unasked")
    be_owner(False)
    assert "unasked" not in all_sent(visitor.run())


@pytest.mark.parametrize(
    ("name", "field"),
    [("translate", "model"), ("compare", "models"), ("network", "net"), ("train", "run")],
)
def test_a_page_follows_a_rename_and_reports_a_deletion(finished, name, field):
    page = open_page(name, **{field: "mine"})
    rename_in_another_tab("mine", "ours")
    rename_in_another_tab("ours", "theirs")
    assert "“mine” has been renamed “theirs”." in notes(checked(page.run()))
    assert page.query_params[field] in ("theirs", ["theirs"])
    delete_in_another_tab("theirs")
    assert "“theirs” has been deleted, so the page" in notes(checked(page.run()))
    assert "link" not in notes(page)


def test_a_model_without_its_run_is_managed_on_the_train_page(finished):
    rename_run(import_run(io.BytesIO(export_model(finished)), "a.zip"), "alone")
    assert "model only" in notes(open_page("train", tr_tab="All runs"))
    page = open_page("train", run="alone")
    assert "a model without its run" in notes(page)
    assert next(button for button in page.button if button.label == "Resume").disabled
    delete_in_another_tab("alone")
    assert list_library() == [finished]
