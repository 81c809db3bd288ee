import hashlib
import socket
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from unittest.mock import Mock

import pandas as pd
import pytest

from vexlib.datasets import MissingCorpus, cache, fetch, manifest

CONTENT = b"a small corpus"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_response(404 if self.path == "/gone" else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"/corrupt": CONTENT.upper(), "/cut": CONTENT[:5]}.get(self.path, CONTENT))


@pytest.fixture
def listed(monkeypatch, tmp_path):
    """List `set/file.txt` at a loopback address, with an empty cache."""
    monkeypatch.setenv("VEXLIB_DATA", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def listed(port, path):
        known = f"sha256:{hashlib.sha256(CONTENT).hexdigest()}"
        entry = {"url": f"http://127.0.0.1:{port}/{path}", "upstream_hash": known, "repacked_hash": ""}
        monkeypatch.setattr(cache, "manifest", lambda: pd.DataFrame(entry, ["set/file.txt"]))

    return listed


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = []
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_file_is_downloaded_once_and_again_if_it_is_damaged(listed, server):
    listed(server.server_port, "whole")
    assert fetch("set/file.txt").read_bytes() == CONTENT
    fetch("set/file.txt").write_bytes(b"damaged")
    assert len(server.asked) == 1
    assert fetch("set/file.txt").read_bytes() == CONTENT


@pytest.mark.parametrize("path", ["gone", "corrupt", "cut"])
def test_a_failed_download_names_the_file_and_leaves_no_copy(listed, server, tmp_path, path):
    listed(server.server_port, path)
    with pytest.raises(MissingCorpus, match="^set/file.txt: .*$"):
        fetch("set/file.txt")
    assert not [file for file in tmp_path.rglob("*") if file.is_file()]


def test_an_unreachable_host_is_given_up_on_once_and_tried_again_later(listed, monkeypatch):
    monkeypatch.setattr(cache.pooch, "retrieve", retrieve := Mock(wraps=cache.pooch.retrieve))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        listed(deaf.getsockname()[1], "whole")
        for wait, tries in [(600, 1), (600, 1), (-1, 2)]:
            monkeypatch.setattr(cache, "RETRY_AFTER", wait)
            with pytest.raises(MissingCorpus, match="set/file.txt.*reach"):
                fetch("set/file.txt")
            assert retrieve.call_count == tries


def test_every_file_of_the_manifest_has_one_address_and_a_hash():
    assert manifest().index.is_unique
    assert manifest().url.str.match("https?://").all()
    assert manifest().upstream_hash.str.fullmatch(r"(\w+:)?[0-9a-f]{32,}").all()
