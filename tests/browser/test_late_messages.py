"""A page that follows a run may send a widget's value after the server has replaced the widget."""

import shutil

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg

from seqlens.runs.archive import export_run
from tests.browser.driving import settle

KEEP_SENT = """const send = WebSocket.prototype.send;
window.sent = [];
WebSocket.prototype.send = function (message) {
  window.sent.push([...new Uint8Array(message)]);
  window.resend = (bytes) => send.call(this, new Uint8Array(bytes));
  send.call(this, message);
};"""
RERUNS_ENDED = """window.ended = 0;
new MutationObserver((changes) => {
  window.ended += changes.filter((change) => change.oldValue === "running").length;
}).observe(document.querySelector('[data-testid="stApp"]'), {
  attributeFilter: ["data-test-script-state"], attributeOldValue: true,
});"""


@pytest.fixture(autouse=True)
def recording(page):
    page.add_init_script(KEEP_SENT)


def send_again(page, holding):
    """The first request for a rerun with the value of a widget whose key holds `holding`."""
    settle(page)
    for sent in page.evaluate("window.sent"):
        widgets = BackMsg.FromString(bytes(sent)).rerun_script.widget_states.widgets
        if any(map(holding, widgets)):
            page.evaluate(RERUNS_ENDED)
            page.evaluate("bytes => window.resend(bytes)", sent)
            page.wait_for_function("window.ended > 0")
            return
    pytest.fail("The browser sent no such value.")


def has_file(widget):
    return bool(widget.file_uploader_state_value.uploaded_file_info)


def test_an_upload_is_taken_once(app, page, pairs_file):
    page.goto(app.link("train", tr_data="Your own"))
    page.locator("[class*=st-key-inlet] input").set_input_files(pairs_file)
    expect(page.get_by_text("150 pairs")).to_be_visible()
    send_again(page, has_file)
    assert page.url.count("files=") == 1
    expect(page.locator("[class*=st-key-remove-]")).to_have_count(1)


def test_an_archive_is_imported_once(app, page, finished, tmp_path):
    (tmp_path / "mine.zip").write_bytes(export_run(finished))
    page.goto(app.link("train", tr_tab="All runs"))
    page.locator("[class*=st-key-inlet-tr_import] input").set_input_files(tmp_path / "mine.zip")
    try:
        expect(page.get_by_role("combobox", name="Run", exact=True)).to_have_value("mine")
        send_again(page, has_file)
        assert [run.name for run in (app.home / "runs").glob("[!.]*")] == ["mine"]
    finally:
        page.goto("about:blank")
        shutil.rmtree(app.home / "runs")


def test_settings_that_were_never_touched_stay_the_presets(app, page):
    page.goto(app.link("train"))
    settle(page)
    page.get_by_role("combobox", name="Start from").click()
    page.get_by_role("option", name="en-fr", exact=True).click()
    expect(page.get_by_text("from en").first).to_be_visible()
    send_again(page, lambda widget: widget.id.endswith("tr_from") and widget.string_value)
    assert page.url == app.link("train", tr_from="en-fr")
