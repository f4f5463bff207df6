import hashlib
import http.server
import json
import threading

import numpy as np
import pytest

from detector.encoders import Encoder, EncoderSpec

SPEC = EncoderSpec("maker/tiny", revision="a" * 40)


@pytest.fixture
def fetched(tiny, tmp_path, monkeypatch):
    """Serve the stand-in encoder as a model hub does, and list the files that are fetched from it."""
    files, names = {path.name: path.read_bytes() for path in tiny["distilbert"].iterdir()}, []
    siblings = [{"rfilename": name, "size": len(content)} for name, content in files.items()]
    listing = json.dumps({"id": SPEC.name, "sha": SPEC.revision, "siblings": siblings}).encode()

    class Hub(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            content = files.get(self.path.rpartition("/")[2], listing)
            self.send_response(200)
            self.send_header("Content-Length", len(content))
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("X-Repo-Commit", SPEC.revision)
            self.end_headers()
            return content

        def do_GET(self):
            names.extend({self.path.rpartition("/")[2]} & set(files))
            self.wfile.write(self.do_HEAD())

        def log_message(self, *arguments):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, args=[0.01]).start()
        address = f"http://127.0.0.1:{hub.server_port}"
        for name, value in {
            "ENDPOINT": address,
            "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path),
            "HF_HUB_OFFLINE": False,
        }.items():
            monkeypatch.setattr(f"huggingface_hub.constants.{name}", value)
        yield names
        hub.shutdown()


def test_a_download_names_its_size_and_shows_a_bar(fetched, caplog, capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.delenv("HF_HUB_DISABLE_PROGRESS_BARS", raising=False)
    Encoder(SPEC, device="cpu")
    assert "Downloading the encoder maker/tiny (0 MB), which is done once." in caplog.messages
    assert "model.safetensors" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json", "config.json"])
def test_a_file_that_is_cut_short_in_the_cache_is_fetched_again(fetched, name):
    encoder = Encoder(SPEC, device="cpu")
    expected, path = encoder.encode(["a text"]), encoder.folder / name
    del encoder
    path.write_bytes(path.read_bytes()[:-40])
    fetched.clear()
    np.testing.assert_array_equal(Encoder(SPEC, device="cpu").encode(["a text"]), expected)
    assert fetched == [name]


def test_a_tokenizer_that_the_cache_lacks_is_fetched(fetched):
    (Encoder(SPEC, device="cpu").folder / "tokenizer.json").unlink()
    assert Encoder(SPEC, device="cpu").encode(["a text"]).any()
