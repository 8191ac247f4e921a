"""The whole way, against Debian's WordPress: publish, see the box, correct, unpublish.

It needs the packages wordpress with a theme, mariadb-server, php-cli, php-mysql and php-xml.
"""

import getpass
import json
import shutil
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.console.serving import listening, services_of
from tests.news import ITEMS
from tests.servers import HOST, Server
from tests.stream import until
from verifier.store import Store

WORDPRESS = Path("/usr/share/wordpress")
PLUGIN = Path(__file__).parents[2] / "examples" / "verifier-related.php"

pytestmark = pytest.mark.skipif(
    not (WORDPRESS.exists() and shutil.which("mariadbd")), reason="WordPress is not installed"
)


class Program(Server):
    command = ()

    def _launch(self, **options):
        return subprocess.Popen(self.command, **options)

    def _answers(self):
        with suppress(OSError), socket.create_connection((HOST, self.port), 1):
            return True
        return False


class Site(Program):
    def __init__(self, folder, database):
        super().__init__(folder)
        self.url, self.root = f"http://{HOST}:{self.port}", self.folder / "site"
        self.command = ["php", "-S", f"{HOST}:{self.port}", "-t", self.root]
        unneeded = shutil.ignore_patterns("languages", ".htaccess")
        shutil.copytree(WORDPRESS, self.root, ignore=unneeded, ignore_dangling_symlinks=True)
        shutil.copy(PLUGIN, self.root / "wp-content" / "plugins")
        self.settings = {
            "DB_HOST": f"{HOST}:{database.port}", "DB_NAME": "test", "DB_USER": "root",
            "DB_PASSWORD": "", "DB_CHARSET": "utf8mb4", "WP_HOME": self.url, "WP_SITEURL": self.url,
            "DISABLE_WP_CRON": True, "WP_HTTP_BLOCK_EXTERNAL": True,
        }  # fmt: skip

    def configure(self, **settings):
        lines = (f"define('{k}', {json.dumps(v)});" for k, v in (self.settings | settings).items())
        (self.root / "wp-config.php").write_text(
            f"<?php {''.join(lines)} $table_prefix = 'wp_'; require ABSPATH . 'wp-settings.php';"
        )

    def php(self, code, first="", **values):
        script = f"{first} require 'wp-load.php'; $v = json_decode($argv[1], true); {code}"
        done = subprocess.run(
            ["php", "-r", script, json.dumps(values)], cwd=self.root, capture_output=True, text=True
        )
        assert not done.returncode, done.stdout + done.stderr
        return done.stdout

    def save(self, **post):
        return int(self.php(f"echo wp_{'update' if 'ID' in post else 'insert'}_post($v);", **post))


@pytest.fixture
def site(tmp_path):
    database = Program(tmp_path / "database")
    own = ["--no-defaults", f"--datadir={database.folder}/data", f"--user={getpass.getuser()}"]
    subprocess.run(["mariadb-install-db", *own], check=True, capture_output=True)
    listen = [
        f"--bind-address={HOST}",
        f"--port={database.port}",
        "--socket=",
        "--skip-grant-tables",
    ]
    database.command = ["mariadbd", *own, *listen, "--skip-networking=0"]
    with database, Site(tmp_path, database) as site:
        site.configure()
        site.php(
            "function wp_new_blog_notification() {} require 'wp-admin/includes/upgrade.php';"
            "wp_install('Gazette', 'ana', 'ana@gazette.example', true, '', 'password');"
            "update_option('active_plugins', ['verifier-related.php']);",
            first="define('WP_INSTALLING', true);",
        )
        yield site


def test_from_a_post_to_the_box_under_it(site, engine, browser, tmp_path):
    def live(number, suffix=""):
        key = f"{site.url}/?p={number}{suffix}"
        return services.live_items([key]).get(key)

    def box():
        site.php(f"delete_transient('verifier_related_{first}');")
        page.goto(f"{site.url}/?p={first}")
        return page.locator(".verifier-related a")

    def publish(key, **more):
        fields = {"post_title": ITEMS[key].title, "post_content": ITEMS[key].text, **more}
        return site.save(post_status="publish", **fields)

    site.php(
        "for ($n = 0; $n < 105; $n++) wp_insert_post($v + ['post_title' => \"Notice $n\"]);",
        post_status="publish",
        post_date="2020-01-01 09:00:00",
    )
    first = publish("fire-leeds-1", tags_input=["Leeds"])
    comment = {
        "comment_post_ID": first,
        "comment_content": "Sad.",
        "comment_author_email": "b@c.de",
    }
    numbers = [
        site.php("echo wp_insert_comment($v);", **comment, comment_approved=n) for n in (1, 0)
    ]
    page = browser.new_page()
    page.route(lambda url: not url.startswith(site.url), lambda route: route.abort())
    with Store(tmp_path / "news.db") as store:
        services = services_of(store, engine)
        with listening(services, [site.url], interval=0.5) as url:
            site.configure(VERIFIER_URL=url)
            until(lambda: live(first, f"#comment-{numbers[0]}"))
            assert live(first).tags == ("Leeds",) and live(first - 105)
            assert not live(first, f"#comment-{numbers[1]}")

            second = publish("fire-leeds-2")
            until(lambda: box().count())
            expect(box()).to_contain_text(" ".join(ITEMS["fire-leeds-2"].title.split()[-3:]))
            corrected = f"{ITEMS['fire-leeds-2'].title} &lt;script&gt;"
            site.save(ID=second, post_title=corrected)
            until(lambda: "<script>" in "".join(box().all_inner_texts()))

            for change in ({"post_status": "draft"}, {"post_password": "hush"}):
                site.save(ID=second, **change)
                until(lambda: not live(second))
                expect(box()).to_have_count(0)
                site.save(ID=second, post_status="publish", post_password="")
                until(lambda: live(second))
        expect(box()).to_have_count(0)
        expect(page.locator("h1, h2").get_by_text(ITEMS["fire-leeds-1"].title)).to_be_visible()

        site.php(f"wp_delete_post({second}, true); wp_spam_comment({numbers[0]});")
        with listening(services, [site.url]):
            until(lambda: not (live(second) or live(first, f"#comment-{numbers[0]}")))
