from tests.chaos import differences, send_wire
from tests.laws.wire import Model, deliveries
from verifier.store.progress import Progress
from verifier_consumers.recovery import recover


def test_what_is_served_is_what_the_model_shows_even_if_all_is_read_twice(stream, working, engine):
    model = Model()
    with working(stream):
        send_wire(stream, model, deliveries("kafka", 120, events=4))
    assert differences(stream, engine, model) == []

    logged = stream.log()
    with stream.store.bookkeeping() as session:
        progress, group = session.of(Progress), stream.settings.group
        progress.set_offsets(group, dict.fromkeys(progress.offsets(group), 0))
    assert recover(stream.settings, stream.store).messages_to_replay == 120
    with working(stream):
        pass
    assert stream.log() == logged
