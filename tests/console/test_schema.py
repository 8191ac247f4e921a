"""Schemathesis against every call that the OpenAPI document describes."""

import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from tests.console.serving import listening
from tests.news import ITEMS

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


def test_no_call_causes_a_server_error_or_an_undocumented_answer(services, client):
    stories = [story["id"] for story in client.get("/api/stories").json()["stories"]]
    real = dict.fromkeys(("id", "seed", "candidate", "item"), tuple(ITEMS))
    real |= dict.fromkeys(("story", "other"), stories)
    answered = set()

    def exercise(operation):
        cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)

        @settings(
            max_examples=14,
            derandomize=True,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(cases, st.randoms(use_true_random=False))
        def call(case, random):
            # Made-up ids would never get past a 404.
            for part in (case.query, case.body, case.path_parameters):
                for name in sorted(real.keys() & part) if isinstance(part, dict) else ():
                    if random.random() < 0.8:
                        is_story = part is case.path_parameters
                        part[name] = random.choice(stories if is_story else real[name])
            if isinstance(case.query, dict) and "url" in case.query and random.random() < 0.8:
                del case.query["url"]
                case.query["id"] = random.choice(real["id"])
            # Among so many filters, one that is refused could otherwise be in every call.
            if operation.path == "/api/related" and isinstance(case.query, dict):
                kept = {
                    "id",
                    "url",
                    *(name for name in sorted(case.query) if random.random() < 0.3),
                }
                case.query = {name: value for name, value in case.query.items() if name in kept}
            if case.call_and_validate(checks=CHECKS).status_code == 200:
                answered.add(operation.path)

        call()

    with listening(services) as url:
        for operation in schemathesis.openapi.from_url(
            f"{url}/api/openapi.json"
        ).get_all_operations():
            exercise(operation.ok())
    assert answered >= {"/api/related", "/api/decision", "/api/verdicts", "/api/stories/{id}"}
