"""Fetching the runtime, and writing into the user's folder."""

import gzip
import hashlib
import random
import re
from pathlib import Path

import pytest

from seqlens.cli import build
from seqlens.errors import SeqlensError
from seqlens.site import assets, runtime
from seqlens.site.building import build_site
from tests.site.hosting import hosted

CONTENT = b"a stand-in for an archive"
SHA512 = hashlib.sha512(CONTENT).hexdigest()


@pytest.mark.parametrize("setting", ["NPM_CONFIG_REGISTRY", "npm_config_registry"])
def test_a_package_comes_from_the_users_registry_and_is_kept_only_if_whole(
    tmp_path, monkeypatch, setting
):
    (tmp_path / "@a/b/-").mkdir(parents=True)
    (tmp_path / "@a/b/-/b-1.0.tgz").write_bytes(CONTENT)
    kept = tmp_path / "kept"
    monkeypatch.delenv(setting.swapcase(), raising=False)
    with hosted(tmp_path) as registry:
        monkeypatch.setenv(setting, f"{registry.url}/")
        with pytest.raises(SeqlensError, match=r"b-1\.0\.tgz was not kept"):
            runtime.fetch_from_npm("@a/b", "1.0", "0" * 128, kept)
        with pytest.raises(SeqlensError, match=r"could not be downloaded.*404"):
            runtime.fetch_from_npm("@a/b", "2.0", SHA512, kept)
        assert not list(kept.iterdir())
        assert runtime.fetch_from_npm("@a/b", "1.0", SHA512, kept).read_bytes() == CONTENT


def test_nothing_is_downloaded_unasked_and_a_changed_wheel_is_not_used(tmp_path, monkeypatch, cli):
    done = cli("site", tmp_path / "site")
    assert (done.returncode, "--download" in done.stderr) == (1, True)
    assert not (tmp_path / "site").exists()
    (tmp_path / "pins").write_text(f"a==1 --hash=sha256:{hashlib.sha256(CONTENT).hexdigest()}")
    monkeypatch.setattr(runtime, "WHEELS", tmp_path / "pins")
    monkeypatch.setattr(runtime, "_PYODIDE_SHA512", SHA512)
    for name in (f"pyodide-{runtime.PYODIDE}.tgz", "a.whl"):
        (tmp_path / name).write_bytes(CONTENT)
    assert runtime.get_runtime(tmp_path).wheels == [tmp_path / "a.whl"]
    (tmp_path / "a.whl").write_bytes(CONTENT + b"!")
    with pytest.raises(SeqlensError, match="damaged"):
        runtime.get_runtime(tmp_path)


def test_the_browser_has_the_versions_that_the_tests_run_with():
    def pins(path):
        return dict(re.findall(r"(?m)^([\w-]+)==(\S+)", path.read_text("utf-8")))

    ours, browsers = pins(Path(__file__).parents[2] / "requirements.txt"), pins(runtime.WHEELS)
    differing = {name for name in ours.keys() & browsers.keys() if ours[name] != browsers[name]}
    assert differing <= {"numpy"}  # PyPI has only its newest for a browser


def test_a_large_asset_is_cut_into_parts_and_only_our_stale_files_go(tmp_path, monkeypatch):
    monkeypatch.setattr(assets, "_PART", 1000)
    content = random.Random(0).randbytes(2500)
    [stale] = assets.Assets(tmp_path).add(b"old")["parts"]
    (tmp_path / "assets/logo.bin").touch()
    build = assets.Assets(tmp_path)
    parts = [(tmp_path / address).read_bytes() for address in build.add(content)["parts"]]
    build.remove_stale()
    assert (len(parts), gzip.decompress(b"".join(parts))) == (3, content)
    assert not (tmp_path / stale).exists()
    assert (tmp_path / "assets/logo.bin").exists()


@pytest.mark.parametrize("name", ["index.html", "credits.txt", "assets"])
def test_a_file_of_the_users_is_never_overwritten(tmp_path, name):
    (tmp_path / name).write_text("My course")
    with pytest.raises(SeqlensError, match="Name another folder"):
        build_site(tmp_path, None)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "My course")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["network", "-o", "a.pdf"], r"must end in \.html"),
        (["network", "-k", "3", "-o", "a.html"], "takes no --beam"),
        (["heatmap", "--grey", "-o", "a.html"], "HTML file takes no --grey"),
        (["heatmap", "--seed", "1", "-o", "a.html"], "that is for sampling"),
        (["beam", "-k", "50", "-o", "a.html"], "limit is 20"),
        (["bleu", "-o", "a.html"], "needs a reference"),
    ],
)
def test_a_refused_view_leaves_no_file(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SeqlensError, match=message):
        build(("figure",))(["figure", *arguments, "Go."], standalone_mode=False)
    assert not list(tmp_path.iterdir())
