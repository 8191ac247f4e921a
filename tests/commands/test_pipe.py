from subprocess import PIPE, Popen

from tests.news import COMMAND, ITEMS
from tests.stream import until
from verifier.store import Store


def test_a_pipe_that_stays_open_is_committed_as_it_goes_and_on_sigterm(tmp_path):
    def deliver(item_id):
        run.stdin.write(f"{ITEMS[item_id].model_dump_json()}\n")
        run.stdin.flush()

    def is_stored(item_id):
        with store.reading() as session:
            return item_id in session.items.get([item_id])

    with (
        Store(tmp_path / "news.db") as store,
        Popen([*COMMAND, "run", "-", "--db", store.name], stdin=PIPE, encoding="utf-8") as run,
    ):
        deliver("fire-leeds-1")
        until(lambda: is_stored("fire-leeds-1"))
        deliver("fire-leeds-photo")
        run.terminate()
        assert run.wait(60) == 0
        assert is_stored("fire-leeds-photo")
