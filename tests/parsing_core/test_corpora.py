import hashlib
import http.server
import socket
import threading

import pooch
import pytest

from parsing_core import InputError, corpora

CONTENT = b"ka N B-NP\n"


@pytest.fixture
def server(monkeypatch, tmp_path):
    """A loopback stand-in for the download host. Set `body` to what it should send."""

    class Handler(http.server.BaseHTTPRequestHandler):
        body, status, requests = CONTENT, 200, []

        def do_GET(self):
            self.requests.append(self.path)
            self.send_response(self.status)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(self.body)

    files = {
        "train": {"source": "r/c/train.txt", "sha256": hashlib.sha256(CONTENT).hexdigest()},
        "dev": {
            "source": "r/c/dev.txt",
            "git_blob": hashlib.sha1(b"blob 10\0" + CONTENT).hexdigest(),
        },
    }
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(corpora, "HOST", f"http://127.0.0.1:{httpd.server_port}")
        monkeypatch.setattr(corpora, "catalogue", lambda: {"tiny": {"task": "t", "files": files}})
        monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield Handler
        httpd.shutdown()


@pytest.mark.parametrize("split", ["train", "dev"])
def test_downloads_once(server, split):
    for _ in range(2):
        assert corpora.fetch("tiny", split).read_bytes() == CONTENT
    assert server.requests == [f"/r/c/{split}.txt"]


@pytest.mark.parametrize("split", ["train", "dev"])
@pytest.mark.parametrize("body", [CONTENT.upper(), CONTENT[:4], b""])
def test_a_bad_download_leaves_nothing(server, tmp_path, body, split):
    server.body = body
    with pytest.raises(InputError, match="could not download.*PARSERS_DATA"):
        corpora.fetch("tiny", split)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.mark.parametrize(("status", "remedy"), [(429, "wait"), (404, "it is no longer there")])
def test_a_refused_download_names_its_status(server, status, remedy):
    server.status = status
    with pytest.raises(InputError, match=rf"\(HTTP {status} .*\); {remedy}"):
        corpora.fetch("tiny", "train")


def test_every_file_has_a_whole_checksum():
    for corpus in corpora.catalogue().values():
        for entry in corpus["files"].values():
            assert len(entry.get("sha256", "")) == 64 or len(entry["git_blob"]) == 40


def test_no_network_is_one_error_that_names_the_way_round(server, monkeypatch):
    with socket.socket() as deaf:  # a port of our own, on which nothing listens
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setattr(corpora, "HOST", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(InputError, match="ConnectionError.*save it as tiny/train.txt"):
            corpora.fetch("tiny", "train")


@pytest.mark.parametrize("split", ["train", "dev"])
def test_a_file_damaged_in_the_cache_is_fetched_again(server, split):
    corpora.fetch("tiny", split).write_bytes(CONTENT[:4])
    assert corpora.fetch("tiny", split).read_bytes() == CONTENT


def test_the_data_folder_is_used_first(server, monkeypatch, tmp_path):
    (tmp_path / "tiny").mkdir()
    (tmp_path / "tiny/dev.txt").write_bytes(CONTENT)
    monkeypatch.setenv("PARSERS_DATA", str(tmp_path))
    assert (
        corpora.fetch(*corpora.catalogue_entry("tiny:dev", "train", "t"))
        == tmp_path / "tiny/dev.txt"
    )
    assert not server.requests
    with pytest.raises(InputError, match="tinny does not exist; give a file, or one of: tiny"):
        corpora.catalogue_entry("tinny", "train", "t")


def test_catalogue_checksums_fit_the_real_files(real_corpora):
    for name, corpus in corpora.catalogue().items():
        for split, entry in corpus["files"].items():
            if "sha256" in entry:
                assert pooch.file_hash(corpora.fetch(name, split)) == entry["sha256"]
