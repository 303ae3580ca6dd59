"""The Train page's decisions, without a browser."""

import io
import threading
import zipfile

import pytest
from streamlit import config
from streamlit.testing.v1 import AppTest

from seqlens.corpora.readers.formats import open_table
from seqlens.errors import SeqlensError
from seqlens.runs.library import list_runs
from seqlens.serving import ALLOW_TRAINING
from seqlens.storage import app_folder
from seqlens.training.store import load_recipe
from tests.processes import train


@pytest.fixture(autouse=True)
def launched(monkeypatch):
    """The names of the runs for which a process would have been started."""
    names = []
    for module in ("starting", "queue"):
        monkeypatch.setattr(f"seqlens.runs.{module}.launch", lambda run: names.append(run.name))
    return names


@pytest.fixture(autouse=True)
def serve_on(monkeypatch):
    monkeypatch.delenv(ALLOW_TRAINING, raising=False)
    before = config.get_option("server.address")
    config.set_option("server.address", "127.0.0.1")
    yield lambda address: config.set_option("server.address", address)  # nothing listens here
    config.set_option("server.address", before)


def open_page(**query):
    page = AppTest.from_file(str(app_folder() / "app.py"), default_timeout=180)
    page.query_params.update(query)
    return checked(page.switch_page("pages/train.py").run())


def checked(page):
    assert not page.exception
    return page


def button(page, label):
    return next(found for found in page.button if found.label == label)


def press(page, label):
    return checked(button(page, label).click().run())


def text_of(page):
    return " ".join(element.proto.body for element in page.get("html"))


def test_a_comparison_queues_the_chosen_settings(launched):
    page = open_page(tr_compare="attention", tr_cell="gru", tr_preset="quick")
    page.number_input("tr_width").set_value(32)  # in the same rerun as the click
    press(page, "Start 4 runs")
    assert launched == [f"grammar-{kind}" for kind in ("none", "dot", "general", "additive")]
    recipes = [load_recipe(run.folder) for run in list_runs()]
    shared = {(r.architecture.cell, r.architecture.width, r.budget.updates) for r in recipes}
    assert shared == {("gru", 32, 150)}
    assert len({recipe.architecture.attention for recipe in recipes}) == 4


@pytest.mark.parametrize(
    ("key", "value", "reason"),
    [
        ("tr_width", 33, "Width must be even"),
        ("tr_budget", 0.0, "Updates cannot be 0"),
        ("tr_dropout", 1.5, "Dropout cannot be 1.5"),
    ],
)
def test_bad_settings_are_refused_before_launch(key, value, reason):
    page = open_page()
    page.number_input(key).set_value(value)
    press(page, "Start")
    assert reason in text_of(page)
    assert button(page, "Start").disabled
    assert not list_runs()


@pytest.mark.parametrize("label", ["Start", "Resume", "Rename", "Delete", "Stop", "Download"])
def test_a_shared_server_refuses_even_a_button_that_was_on(
    finished, serve_on, launched, monkeypatch, label
):
    monkeypatch.setattr("ui.widgets.files.download", lambda *_: launched.append("download"))
    monkeypatch.setattr("seqlens.runs.run.is_occupied", lambda _: True)
    finished.report(state="running" if label == "Stop" else "stopped")
    page = open_page(tr_data="Catalogue" if label == "Download" else "Generated")
    if label != "Stop":
        page.checkbox("tr_sure-mine").check().run()
        page.text_input("tr_rename-mine").set_value("other")
    serve_on("0.0.0.0")
    press(page, label)
    assert "are off here" in text_of(page)
    assert (list_runs(), launched, finished.stop_requested()) == ([finished], [], False)


def test_the_flag_turns_training_on_again(serve_on, launched, monkeypatch):
    serve_on("0.0.0.0")
    assert button(open_page(), "Start").disabled
    monkeypatch.setenv(ALLOW_TRAINING, "1")
    press(open_page(), "Start")
    assert launched == ["grammar"]


def test_a_failed_download_says_why(monkeypatch):
    def offline(file, progress):
        progress(1, 2)
        raise SeqlensError("There is no network.")

    monkeypatch.setattr("ui.widgets.files.download", offline)
    page = open_page(tr_data="Catalogue")
    assert "fra-eng.zip" in text_of(page)
    assert button(page, "Start").disabled
    assert "There is no network." in text_of(press(page, "Download"))


@pytest.mark.parametrize(
    "name",
    ["run.json", "recipe.json", "metrics.json", "config.json", "snapshots/00000012.safetensors"],
)
def test_a_damaged_run_says_so_and_can_be_deleted(finished, name):
    (finished.folder / name).write_bytes(b"{")
    assert "mine" in text_of(open_page(tr_tab="All runs"))
    page = open_page()
    assert "is damaged" in text_of(page)
    assert button(page, "Delete").disabled
    page.checkbox("tr_sure-mine").check().run()
    press(page, "Delete")
    assert not list_runs()


def test_a_failure_is_shown_with_its_reason(finished):
    finished.report(state="failed", reason="The disk is <full>.")
    assert "The disk is &lt;full&gt;." in text_of(open_page())


def upload(*files):
    page = open_page(tr_data="Your own")
    page.file_uploader[0].set_value([(*file, "text/plain") for file in files])
    return checked(page.run())


def correct(page, label, value):
    return checked(next(box for box in page.selectbox if box.label == label).select(value).run())


def trained_pairs(page):
    press(page, "Start")
    return (list_runs()[0].folder / "corpus.tsv").read_text("utf-8")


def test_two_uploaded_files_are_a_source_and_a_target():
    page = upload(("a.en", b"Water\nFire\n"), ("a.ko", "물\n불\n".encode("utf-16")))
    assert trained_pairs(page) == "Water\t물\nFire\t불\n"


def test_an_ambiguous_upload_waits_for_its_columns():
    page = upload(("three.tsv", b"en\tfr\tde\nWater\tEau\tWasser\nFire\tFeu\tFeuer\n"))
    assert "Wasser" in text_of(page)
    assert button(page, "Start").disabled
    correct(correct(page, "Source column", "3"), "Target column", "1")
    assert trained_pairs(page) == "Wasser\tWater\nFeuer\tFire\n"


def test_an_upload_is_read_in_the_pool_and_only_once(monkeypatch):
    threads = []

    def watched(*arguments):
        threads.append(threading.current_thread().name)
        return open_table(*arguments)

    monkeypatch.setattr("seqlens.corpora.readers.reader.open_table", watched)
    page = upload(("cut.json", b"[" + b'["Go.", "Va !"],' * 2000 + b"["))
    assert "not valid JSON" in text_of(checked(page.run()))
    assert [name[:4] for name in threads] == ["pool"] * 2  # the preview, and then all the pairs


def test_a_file_is_chosen_from_an_archive():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in ("one", "two", "three"):
            archive.writestr(f"{name}.tsv", f"Take {name}.\tPrends {name}.\nGo.\tVa !\n")
    page = correct(upload(("all.zip", content.getvalue())), "File in the archive", "two.tsv")
    assert trained_pairs(page).startswith("Take two.\t")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "bad.tsv"),
        (b"\x1f\x8b\x08", "damaged"),
        (("word " * 300 + "\t" + "mot " * 300 + "\n").encode(), "Nothing is left to train on"),
    ],
    ids=["empty", "cut", "too long"],
)
def test_an_unusable_upload_says_why(content, reason):
    page = upload(("bad.tsv", content))
    assert reason in text_of(page)
    assert button(page, "Start").disabled


def test_a_run_can_start_from_a_listed_model(finished):
    page = open_page(tr_task="reversal", tr_from="en-fr", tr_preset="Quick")
    press(page, "Start")
    recipe = load_recipe(list_runs()[0].folder)
    assert (recipe.init_from, recipe.architecture.width) == ("en-fr", 256)
    assert (list_runs()[0].folder / "parent" / "config.json").is_file()
    assert open_page(tr_from=str(finished.folder)).selectbox("tr_from").value is None


def test_a_fine_tuned_model_names_its_parent(home, tmp_path):
    pairs = "".join(f"I see {number}.\tJe vois {number}.\n" for number in range(50))
    (tmp_path / "few.en-fr.tsv").write_text(pairs)
    flags = "--init-from", "en-fr", "--updates", 1, "--validations", 1
    train(tmp_path / "few.en-fr.tsv", "--out", home / "runs" / "tuned", *flags)
    page = checked(open_page(run="tuned").switch_page("pages/translate.py").run())
    checked(page.selectbox("model").select("tuned").run())
    assert "Fine-tuned from en-fr on" in " ".join(text.value for text in page.text)
    assert not any("from just" in caption.value for caption in page.caption)


def test_a_box_states_the_limit_that_the_server_holds_it_to():
    """The reader would take 1,000 MB of an archive."""
    (box,) = open_page(tr_tab="All runs").file_uploader
    assert box.proto.max_upload_size_mb == config.get_option("server.maxUploadSize") == 200


def test_the_chatbot_offers_its_download():
    page = open_page(tr_data="Chatbot")
    assert "chatbot-ko is not on this machine yet" in text_of(page)
    assert button(page, "Start").disabled


def test_start_says_why_another_name_alone_makes_no_run(monkeypatch):
    monkeypatch.setattr("seqlens.runs.run.is_occupied", lambda _: True)
    page = press(open_page(tr_preset="Quick"), "Start")
    list_runs()[0].report(state="running")
    assert "already training" not in text_of(press(page, "Start"))
    next(box for box in page.text_input if box.label == "Name").set_value("other")
    assert "grammar is already training" in text_of(press(page, "Start"))
    assert len(list_runs()) == 1
