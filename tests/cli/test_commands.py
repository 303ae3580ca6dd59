import json
import socket

import pytest

from seqlens.cli.app import server_flags
from seqlens.model.folders import save_model
from tests.toys import toy_translator


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_one_line_out_for_each_line_in(cli, en_fr, encoding):
    done = cli("translate", stdin="Hello\r\n\u200b\r\nBlue\u2028boat\rnow".encode(encoding))
    expected = [en_fr.translate("Hello").text, "", en_fr.translate("Blue boat now").text]
    assert (done.returncode, done.stdout.splitlines()) == (0, expected)


def test_translate_and_score_agree_in_json(cli):
    record = json.loads(cli("translate", "Go.", "-k", 3, "--length-norm", "none", "--json").stdout)
    assert record["source_tokens"] == ["▁Go", ".", "</s>"]
    assert len(record["hypotheses"]) == 3
    best = record["hypotheses"][0]
    assert best["score"] == best["logprob"] == pytest.approx(sum(best["token_logprobs"]))
    assert [len(row) for row in best["attention"]] == [3] * len(best["tokens"])

    done = cli("score", "--json", stdin=f"Go.\t{best['text']}\n\nno tab\n")
    scored, blank = map(json.loads, done.stdout.splitlines())
    assert scored["hypotheses"][0]["logprob"] == pytest.approx(best["logprob"], abs=1e-4)
    assert blank["hypotheses"] == []
    assert (done.returncode, done.stderr[:7]) == (1, "Line 3:")


def test_lines_before_a_refused_one_are_kept(cli):
    done = cli("translate", stdin="Hello.\n" + "word " * 300)
    assert (done.returncode, len(done.stdout.splitlines())) == (1, 1)
    assert done.stderr.strip() == "Line 2: The sentence has 300 tokens; the limit is 256 tokens."


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["translate", "Go.", "-m", "klingon"], "klingon"),
        (["translate", "Go.", "-k", "0"], "beam"),
        (["translate", "Go.", "-k", "wide"], "--beam"),
        (["translate", "--colour"], "--colour"),
        (["transmogrify"], "transmogrify"),
    ],
)
def test_a_mistake_gets_a_plain_line(cli, arguments, cause):
    done = cli(*arguments)
    assert done.returncode != 0
    assert done.stdout == ""
    assert cause in done.stderr
    assert len(done.stderr.splitlines()) <= 2


def test_a_damaged_model_is_marked_and_the_others_are_listed(cli, home):
    save_model(toy_translator().model, home / "runs" / "broken")
    (home / "runs" / "broken" / "model.safetensors").write_bytes(b"")
    lines = {line.split()[0]: line for line in cli("models").stdout.splitlines()}
    assert "damaged" in lines["broken"]
    assert "general attention" in lines["en-fr"]


def test_a_port_in_use_is_reported(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("app", "--port", taken.getsockname()[1])
    assert (done.returncode, done.stderr[:26]) == (1, "Cannot listen on 127.0.0.1")


def test_only_a_shared_address_accepts_any_host_name():
    assert "--server.allowedHosts=*" not in server_flags("127.0.0.1", None)
    assert "--server.allowedHosts=*" in server_flags("0.0.0.0", None)
