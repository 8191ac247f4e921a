import threading
from itertools import repeat

from tests.readers.samples import records
from verifier.readers import Refusal
from verifier.readers.batches import in_batches, with_pauses

[SMALL] = records({"id": "a", "title": "Ferry"})
[LARGE] = records({"id": "a", "title": "Ferry", "layout": "x" * 900_000})


def test_a_batch_ends_at_its_size_its_weight_or_a_pause():
    assert list(map(len, in_batches([SMALL] * 5, 2))) == [2, 2, 1]
    assert list(map(len, in_batches([LARGE] * 50, 1024))) == [38, 12]
    assert list(map(len, in_batches([SMALL, None, None, SMALL], 1024))) == [1, 0, 1]


def test_a_pipe_that_never_rests_can_be_stopped_and_says_so():
    stop = threading.Event()
    stop.set()
    *taken, last = with_pauses(repeat(SMALL), stop)
    assert SMALL in taken and isinstance(last, Refusal)
