"""From a feed on loopback to attached photos."""

import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import escape

from tests.news import COMMAND, ITEMS, related
from tests.servers import free_port
from verifier.store import Store


def test_a_followed_feed_gets_its_photos_attached(tmp_path):
    asked = []

    class Newsroom(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            entries = [entry("fire-leeds-2")] + [entry("fire-leeds-1", photo)] * (len(asked) > 1)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(
                f'<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/"><channel>'
                f"<title>Fiction</title>{''.join(entries)}</channel></rss>".encode()
            )

    def entry(key, media=""):
        title, text = escape(ITEMS[key].title), escape(ITEMS[key].text)
        content = f"<title>{title}</title><description>{text}</description>{media}"
        return f"<item><guid>urn:x:{key}</guid>{content}</item>"

    with ThreadingHTTPServer(("127.0.0.1", 0), Newsroom) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"
        caption = f"<media:description>{escape(ITEMS['fire-leeds-photo'].text)}</media:description>"
        photo = f'<media:content url="{site}/photo.jpg" medium="image">{caption}</media:content>'
        feeds = [f"http://127.0.0.1:{free_port()}/dead.xml", f"{site}/feed.xml"]
        command = [*COMMAND, "run", *feeds, "--follow", "--interval", "1", "--out", "out.jsonl"]
        out, deadline = tmp_path / "out.jsonl", time.monotonic() + 120
        with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
            while time.monotonic() < deadline and not (
                out.exists() and b'"image"' in out.read_bytes()
            ):
                time.sleep(0.1)
            process.terminate()
            assert "cannot be reached" in process.communicate(timeout=60)[1]
        server.shutdown()

    with Store(tmp_path / "verifier.db") as store, store.reading() as session:
        attached = session.items.get(related(store, "urn:x:fire-leeds-2"))
    assert sorted(item.kind for item in attached.values()) == ["article", "image"]
    assert set(asked) == {"/feed.xml"}
