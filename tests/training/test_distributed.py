import os
import socket
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file

from seqlens.runs.run import Run
from seqlens.training.store import load_measurements
from tests.processes import BRIEF, train


@pytest.mark.skipif(sys.platform == "win32", reason="its torchrun needs libuv")
def test_two_gloo_processes_match_one(pairs_file, tmp_path):
    # Dropout is off, as each process draws its own; the coins and subwords are shared.
    settings = (*BRIEF, "--dropout", 0, "--teacher-forcing", "linear", "--subword-dropout", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    torchrun = ("-m", "torch.distributed.run", "--nproc-per-node", 2)
    loopback = ("--master-addr", "127.0.0.1", "--master-port", port)
    command = ("-m", "seqlens", "train", pairs_file, "--out", tmp_path / "two", *settings)
    done = subprocess.run(
        [sys.executable, *map(str, (*torchrun, *loopback, *command))],
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo" if sys.platform == "linux" else "lo0"},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Finished 12 updates") == 1
    assert Run(tmp_path / "two").status().state == "finished"

    train(pairs_file, "--out", tmp_path / "one", *settings)
    one, two = (load_file(tmp_path / name / "model.safetensors") for name in ("one", "two"))
    torch.testing.assert_close(two, one, atol=1e-4, rtol=0)
    start = load_file(tmp_path / "one" / "snapshots" / "00000000.safetensors")
    assert max((one[name] - start[name]).abs().max() for name in one) > 1e-2
    alone, together = (load_measurements(tmp_path / name)[-1] for name in ("one", "two"))
    assert together.tokens == alone.tokens
    assert together.train_loss == pytest.approx(alone.train_loss, rel=1e-4)
