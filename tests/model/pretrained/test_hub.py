"""Downloading from a Hub of our own on loopback, and refusing what must not be run."""

import json
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest
import transformers

import seqlens
from seqlens.errors import SeqlensError
from seqlens.model.loaders import open_pretrained
from seqlens.model.pretrained import checks, library
from seqlens.model.pretrained.hub import _progress_class
from tests.mock_hub import Hub, files_of, serving
from tests.outside import save_tiny

TRANSLATE = "translate", "the cat", "--max-steps", "3", "-m"
CODE = b"raise SystemExit"


@pytest.fixture
def folder(tmp_path):
    save_tiny("marian", tmp_path / "tiny")
    return tmp_path / "tiny"


@pytest.fixture
def hub(folder, tmp_path, monkeypatch):
    """Serves `folder` as us/tiny."""
    files = files_of(folder) | {"modeling.py": CODE, "pytorch_model.bin": CODE}
    with serving(Hub("us/tiny", {"main": files}), tmp_path / "cache") as served:
        for name, value in served.environment.items():
            monkeypatch.setenv(name, value)
        yield served


def test_a_download_shows_its_size_takes_no_code_and_then_needs_no_network(cli, hub):
    first = cli(*TRANSLATE, "hf:us/tiny")
    assert (first.returncode, "Downloading us/tiny: 1 MB" in first.stderr) == (0, True)
    assert not [path for _, path in hub.asked if path.endswith((".py", ".bin"))]
    assert not any(raw in first.stderr for raw in ("HF_TOKEN", "Warning", "sacremoses"))
    hub.asked.clear()
    assert (cli(*TRANSLATE, "hf:us/tiny").stdout, hub.asked) == (first.stdout, [])


def test_safetensors_are_found_in_the_converters_pull_request_by_reading_alone(cli, hub, folder):
    whole = hub.revisions["main"].copy()
    del hub.revisions["main"]["model.safetensors"]
    spoilt = whole | {"model.safetensors": b"other weights"}
    hub.revisions |= {"refs/pr/1": spoilt, "refs/pr/2": spoilt | {"pytorch_model.bin": b"older"}}
    hub.authors = {1: "a-stranger", 2: "SFconvertbot"}
    assert "only as a pickle" in cli(*TRANSLATE, "hf:us/tiny").stderr

    hub.revisions["refs/pr/3"], hub.authors[3] = whole, "SFconvertbot"
    first = cli(*TRANSLATE, "hf:us/tiny")
    assert "refs/pr/3" in first.stderr
    assert (
        first.stdout == seqlens.load(f"hf:{folder}").translate("the cat", max_steps=3).text + "\n"
    )
    assert {method for method, _ in hub.asked} == {"GET", "HEAD"}
    assert not [path for _, path in hub.asked if path.endswith(".bin")]
    hub.asked.clear()
    assert (cli(*TRANSLATE, "hf:us/tiny").stdout, hub.asked) == (first.stdout, [])


@pytest.mark.parametrize(
    ("name", "refusal", "cause"),
    [
        ("us/other", (), "no public model of that name"),
        ("us/tiny?revision=v9", (), "no revision named v9"),
        ("us/tiny", (403, {"X-Error-Code": "GatedRepo"}), "it is gated"),
        (
            "us/tiny",
            (401, {"X-Error-Message": "Invalid credentials in Authorization header"}),
            "does not accept your token",
        ),
    ],
)
def test_each_refusal_has_its_own_cause(cli, hub, name, refusal, cause):
    hub.refusal = refusal
    (line,) = cli(*TRANSLATE, f"hf:{name}").stderr.splitlines()
    assert cause in line


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_stops_a_download(hub):
    hub.slow = True
    command = [sys.executable, "-m", "seqlens", *TRANSLATE, "hf:us/tiny"]

    def listen():  # tests that run in the background would pass on that they ignore it
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, preexec_fn=listen) as process:
        try:
            assert hub.sending_weights.wait(120)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()


def test_xets_two_bars_count_each_byte_once():
    from huggingface_hub.utils._xet_progress_reporting import XetDownloadProgressReporter

    seen = []
    meter = _progress_class(seen.append, 1000, 100)
    with XetDownloadProgressReporter(reconstruction_desc="", log_level=0, tqdm_class=meter) as bars:
        rates = {"total_bytes_completion_rate": 1, "total_transfer_bytes_completion_rate": 1}
        counts = {"total_bytes_completed": 30, "total_transfer_bytes_completed": 40}
        bars.update_progress(SimpleNamespace(total_bytes=100, **counts, **rates))
    assert seen == [1030, 1040]


def test_a_copy_that_lacks_a_shard_is_fetched_again(cli, hub, folder, tmp_path):
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
    (folder / "model.safetensors").unlink()
    network.save_pretrained(folder, max_shard_size="30KB")
    hub.revisions["main"] = files_of(folder)
    first = cli(*TRANSLATE, "hf:us/tiny")
    shard = next((tmp_path / "cache").glob("*/snapshots/*/model-00002-*"))
    shard.resolve().unlink()
    again = cli(*TRANSLATE, "hf:us/tiny")
    assert (again.returncode, again.stdout, "Downloading" in again.stderr) == (
        0,
        first.stdout,
        True,
    )
    (folder / shard.name).unlink()
    with pytest.raises(SeqlensError, match=f"lacks {shard.name}"):
        seqlens.load(f"hf:{folder}")


def test_a_page_never_starts_a_download():
    with pytest.raises(SeqlensError, match="no longer on this computer"):
        open_pretrained("hf:us/never-fetched")


def test_a_pickle_is_refused(folder):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(SeqlensError, match="only as a pickle"):
        seqlens.load(f"hf:{folder}")


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_code_beside_the_weights_is_never_run(folder, tmp_path):
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    edit_config(folder, auto_map={"AutoConfig": "own.A", "AutoModelForSeq2SeqLM": "own.B"})
    assert seqlens.load(f"hf:{folder}").translate("the cat", 1, max_steps=2).best.ids
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"model_type": "gpt2"}, "of the kind gpt2"),
        ({"architectures": ["T5EncoderModel"]}, "writes no text"),
        ({"encoder_layers": 3}, "lacks some of its weights"),
    ],
)
def test_the_wrong_kind_is_refused_with_the_reason(folder, changes, reason):
    edit_config(folder, **changes)
    with pytest.raises(SeqlensError, match=reason):
        seqlens.load(f"hf:{folder}")


def test_cut_weights_and_too_little_memory_are_refused(folder, monkeypatch):
    (folder / "model.safetensors").write_bytes((folder / "model.safetensors").read_bytes()[:900])
    with pytest.raises(SeqlensError, match="cannot be loaded"):
        seqlens.load(f"hf:{folder}")
    monkeypatch.setattr(checks, "_ROOM_TO_WORK", 1e12)
    with pytest.raises(SeqlensError, match="GB is free"):
        seqlens.load(f"hf:{folder}")


def test_without_the_library_the_message_has_the_command(monkeypatch):
    monkeypatch.setattr(library, "find_spec", lambda _: None)
    with pytest.raises(SeqlensError, match=r'pip install "seqlens\[hf\]"'):
        seqlens.load("hf:google-t5/t5-small")
