"""The commands as real processes, when the machine or the user gets in the way."""

import argparse
import errno
import os
import re
import signal
import subprocess
import sys
import time
import zipfile
from functools import partial

import docx
import psutil
import pytest

import khasi_chunker
from parsing_core.cli import running
from tests.support import KHASI_SAMPLE, run_python

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and devices")
KOREAN, KHASI = ["-m", "korean_parser"], ["-m", "khasi_chunker"]


def capped(**limits):
    import resource  # which Windows lacks

    def apply():
        for name, value in limits.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (value, value))

    return apply


def start(*arguments):
    command = [sys.executable, *map(str, arguments)]
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # background jobs ignore it
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, **pipes, text=True, preexec_fn=heed_ctrl_c)


def one_error(result):
    [line] = result.stderr.decode().splitlines()
    assert result.returncode == 1
    return line


@pytest.mark.parametrize(
    ("command", "name"),
    [([*KOREAN, "parse"], "old.txt"), ([*KHASI, "chunk", "--format", "xlsx"], "old.xlsx")],
)
def test_a_full_disk_leaves_the_old_output(write, tmp_path, command, name):
    source, old = write("Ka miaw ka leit. " * 2000), tmp_path / name
    run_python(*command, "--text", "Ka miaw", "--output", old, check=True)
    before = old.read_bytes()
    result = run_python(*command, source, "--output", old, preexec_fn=capped(FSIZE=4096))
    assert "make room" in one_error(result)
    assert sorted(tmp_path.iterdir()) == [source, old]
    assert old.read_bytes() == before


def test_a_full_disk_leaves_the_old_model(tmp_path):
    khasi_chunker.load().save(folder := tmp_path / "model")
    code = f"import korean_parser; korean_parser.load().save({str(folder)!r})"
    result = run_python("-c", code, preexec_fn=capped(FSIZE=1 << 20))
    assert f"File too large: '{folder}'" in result.stderr.decode()
    assert list(tmp_path.iterdir()) == [folder]
    assert khasi_chunker.load(folder).chunk("Ka miaw")[0].chunks


def test_a_full_standard_output_is_one_error():
    with open("/dev/full", "w") as full:
        command = [sys.executable, *KHASI, "chunk", "--text", "Ka miaw"]
        assert "No space" in one_error(subprocess.run(command, stdout=full, stderr=subprocess.PIPE))


@pytest.mark.parametrize(("closed", "arguments"), [(0, []), (1, ["--text", "Ka miaw"])])
def test_a_closed_stream_is_one_error_and_only_if_it_is_needed(write, tmp_path, closed, arguments):
    close = partial(os.close, closed)
    assert "is closed" in one_error(run_python(*KHASI, "chunk", *arguments, preexec_fn=close))
    files = (write("Ka miaw"), "--output", tmp_path / "out.txt")
    assert run_python(*KHASI, "chunk", *files, preexec_fn=close).returncode == 0


def test_ctrl_c_leaves_the_old_output(write, tmp_path):
    old = write("old")
    with start(*KHASI, "chunk", "--output", old) as process:
        process.stdin.write("Ka miaw ka leit.\n" * 100_000)  # more than a pipe holds: it is reading
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1] == "khasi-chunker: interrupted\n"
    assert process.returncode == 130
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_training_goes_on_after_ctrl_c_a_terminate_and_a_kill(write, tmp_path):
    corpus = write(KHASI_SAMPLE.read_text("utf-8") * 30)  # so that signals come well before the end
    command = [*KHASI, "train", corpus, "--epochs", "20", "--out", tmp_path / "model"]

    def epochs_until(stop):
        with start(*command) as process:
            lines = []
            for line in process.stderr:
                lines.append(line)
                if stop and sum(line.startswith("epoch") for line in lines) == 2:
                    process.send_signal(stop)
                    stop = None
        assert "Traceback" not in "".join(lines)
        return [int(n) for n in re.findall(r"epoch (\d+)/", "".join(lines))], process.returncode

    first, status = epochs_until(signal.SIGINT)
    assert status == 130
    second, status = epochs_until(signal.SIGTERM)
    assert status == 143
    third, status = epochs_until(signal.SIGKILL)
    assert status == -signal.SIGKILL
    assert not (tmp_path / "model").exists()
    fourth, status = epochs_until(None)
    assert status == 0
    # The signal may come after an epoch has ended and before its line.
    assert first[-1] < second[0] <= first[-1] + 2
    assert second[-1] < third[0] == fourth[0] <= second[-1] + 2
    assert khasi_chunker.evaluate(KHASI_SAMPLE, tmp_path / "model").f1 > 50


@pytest.mark.parametrize("victim", ["command", "killed command", "worker"])
def test_a_stopped_replication_leaves_nothing_running(write, tmp_path, monkeypatch, victim):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    corpus = write(KHASI_SAMPLE.read_text("utf-8") * 30)
    arguments = ["replicate", "--corpus", corpus, "--workers", 2, "--out", tmp_path / "out"]
    with start(*KHASI, *arguments) as process:
        parent, workers = psutil.Process(process.pid), []
        while len(workers) < 2:  # until both are importing TensorFlow
            assert process.poll() is None
            time.sleep(0.2)
            workers = [p for p in parent.children() if p.memory_info().rss > 200_000_000]
        everyone = parent.children(recursive=True)
        if victim == "command":
            parent.terminate()
        for target in {"killed command": [parent], "worker": workers}.get(victim, []):
            target.kill()
        error = process.communicate()[1]
    expected = {"command": "terminated", "worker": "killed, so GRU 64, seed 0 is unfinished"}
    assert expected.get(victim, "") in error and "Traceback" not in error
    _, left = psutil.wait_procs(everyone, timeout=10)
    assert not [p for p in left if p.status() != psutil.STATUS_ZOMBIE]
    assert not list(temporary.iterdir())


def test_a_closed_pipe_is_silent_on_windows_too(monkeypatch, capsys):
    def write_to_closed_pipe(args):
        raise OSError(errno.EINVAL, "Invalid argument")

    parser = argparse.ArgumentParser("command")
    parser.set_defaults(run=write_to_closed_pipe)
    monkeypatch.setattr(sys, "platform", "win32")
    assert (running.run(parser, []), capsys.readouterr().err) == (141, "")


def refused(*arguments):
    """The error, from a process that is stopped if it takes much memory or processor time."""
    environment = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1", "PATH": ""}
    limits = capped(DATA=500_000_000, CPU=20)
    return one_error(run_python(*arguments, preexec_fn=limits, env=environment))


@pytest.mark.parametrize(
    ("command", "start", "unit", "message"),
    [
        ([*KOREAN, "parse", "--input", "lines"], "", "비 ", "line 1: over 1,048,576 characters"),
        ([*KOREAN, "evaluate"], "1\t", "비", "line 1: over 1,048,576 characters"),
        ([*KOREAN, "evaluate"], "", "1\t비\n", "line 1: a sentence runs over 10,000 lines"),
        ([*KOREAN, "evaluate"], "; 비\n", "(S\n", "line 1: a sentence runs over 10,000 lines"),
        ([*KOREAN, "evaluate"], "; 비\n" + "(S " * 2001, "\n; 비", "nested over 2,000 deep"),
        ([*KOREAN, "evaluate"], "", "[", "has no sentences where expected"),
        ([*KHASI, "chunk", "--input", "tokens"], "", "ka " * 1001 + "\n", "has 1,001 words"),
        ([*KHASI, "chunk", "--input", "columns"], "", "ka\n", "a sentence runs over 10,000 lines"),
        ([*KHASI, "chunk", "--column", "a"], 'a,b\n"', "ka ka ka\n", "a quotation mark is astray"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_input_past_a_limit_is_refused_within_a_cap(write, command, start, unit, message):
    path = write(start + unit * (20_000_000 // len(unit)))
    assert message in refused(*command, path)
    path.unlink()


@pytest.mark.parametrize(
    ("name", "part", "megabytes"),
    [
        ("t.docx", "word/filler.xml", 201),
        pytest.param("t.docx", "word/media/filler.png", 2001, marks=pytest.mark.slow),
        pytest.param("t.xlsx", "xl/sharedStrings.xml", 2001, marks=pytest.mark.slow),
    ],
)
def test_an_office_file_past_its_limit_is_refused_within_a_cap(tmp_path, name, part, megabytes):
    docx.Document().save(path := tmp_path / name)
    with (
        zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(part, "w", force_zip64=True) as filler,
    ):
        filler.writelines([b" " * 1_000_000] * megabytes)
    assert f"unpacks to {megabytes:,} MB" in refused(*KHASI, "chunk", path)
