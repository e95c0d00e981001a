"""Damaged requests get a message that names the fault, or a result."""

import copy
import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mangling import places

JUNK = [None, True, -1, 0, 2.5, 1e300, 10**30, float("nan"), "", "x\0", "*", [], [1], {}, {"x": 1}]
STATED = {"srm1d-machbuster.csv": {"time": "s"}, "srm1d-zerox.csv": {"time": "s"}}
"""What some real logs leave unsaid, and the page asks for."""
DROPPED, RENAMED = "dropped", "renamed"


@pytest.fixture(scope="module")
def requests(server, layers):
    """A sound request for each action that reads more than a job's key."""
    motor = server.call("motor/catalogue")["value"]["first"]
    grain, source = motor["grain"][0], {"path": "layers.nc", "unit": [], "group": None}
    log = {"path": "static_fire.csv", "choices": {}, "start": None}
    axes = {"web": [0.01, 0.02], "points": [5, 6]}
    return {
        "session/listing": {"path": "", "endings": [".toml"]},
        "session/quantity": {"text": "1 mm", "unit": "m"},
        "motor/read": {"path": "bates.toml"},
        "motor/simulate": {"motor": motor, "system": "metric", "selected": 0},
        "motor/save": {"motor": motor, "path": "damaged.toml", "replace": None},
        "stand/reduce": {"log": log, "system": "metric"},
        "stand/compare": {"motor": motor, "system": "metric", "log": log},
        "grain/starter": {"shape": "revolved", "radius": 0.04, "length": 0.1},
        "grain/export": {"grain": grain, "ending": ".svg"},
        "maps/neutrality": {"grain": grain, "axes": axes, "limit": 0.5, "slivers": 0.15},
        "regimes/fit": {"source": source, "clusters": 2, "features": ["T", "p"]},
        "data/frame": {"source": source, "snapshot": 0, "field": "T", "window": [[0, 0.5]]},
    }


def outcome(server, action, body):
    status, headers, answer = server.request("POST", f"/api/{action}", body)
    assert status == 200
    found = json.loads(headers["Outcome"] or answer)
    while action in ("maps/neutrality", "regimes/fit") and "value" in found:
        if (job := server.call("session/job", key=found["value"])["value"])["state"] != "running":
            return job
    return found


def test_the_undamaged_requests_succeed(server, requests):
    for action, body in requests.items():
        assert outcome(server, action, json.dumps(body)).get("error") is None, action


@settings(max_examples=300)
@given(data=st.data())
def test_a_request_with_one_wrong_value_never_fails_unexpectedly(server, requests, data):
    action = data.draw(st.sampled_from(list(requests)))
    body = copy.deepcopy(requests[action])
    found = list(places(body))
    container, key = found[data.draw(st.integers(0, len(found) - 1))]
    change = data.draw(st.sampled_from([DROPPED, RENAMED, *JUNK]))
    if change is DROPPED:
        del container[key]
    elif change is RENAMED and isinstance(container, dict):
        container["other"] = container.pop(key)
    else:
        container[key] = change
    assert "unexpectedly" not in outcome(server, action, json.dumps(body)).get("error", "")


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (b'{"path": "bates', "EOF while parsing"),
        (b'{"path": "\xff"}', "invalid unicode"),
        (b"[" * 100_000, "recursion limit"),
        (b'["bates.toml"]', "object"),
        (b'{"path": "bates.toml", "session": 1}', "multiple values"),
    ],
    ids=range(5),
)
def test_a_body_that_is_no_request_gets_a_message(server, body, reason):
    assert reason in outcome(server, "motor/read", body)["error"]


@pytest.mark.parametrize(
    "name", ["", ".", "..", "a/b\\c", "%00", "%F0%9F%94%A5" * 200 + ".csv"], ids=range(6)
)
def test_a_file_of_any_name_can_be_dropped(server, name):
    kept = json.loads(server.request("POST", f"/upload?name={name}", name.encode())[2])["value"]
    assert (server.folder / kept).parent.name == "burnfront-work"
    assert (server.folder / kept).read_text() == name


def test_a_search_keeps_the_motors_own_limits(server):
    motor = server.call("motor/catalogue")["value"]["first"]
    motor["limits"]["min_port_to_throat"] = 4.5
    target = {"quantity": "thrust", "points": {"thrust": [[0, 900], [2, 900]]}, "tolerance": 0.5}
    grain = {"shapes": ["tube"], "outer_radius": 0.04, "length": [0.2, 0.4], "inhibited": "both"}
    brief = target | grain | {"open_end": True, "segments": 1, "limits": {}, "effort": 0.2}
    found = server.finish("search/start", parts=motor, own=None, brief=brief)["value"]
    assert found["candidates"][0]["figures"]["port_to_throat"] >= 4.5


def test_every_real_log_loads_as_a_static_fire_and_as_a_target(server, shared_data):
    logs = [path for path in (shared_data / "motors/static-fire").iterdir() if path.suffix != ".md"]
    assert logs
    for file in logs:
        log = {"path": shutil.copy(file, server.folder), "choices": STATED.get(file.name, {})}
        for action, more in (
            ("stand/reduce", {"system": "metric"}),
            ("search/read_target", {"quantity": "thrust"}),
        ):
            assert server.call(action, log=log, **more).get("error") is None, (file.name, action)
