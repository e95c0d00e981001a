"""The server as any program on this machine meets it."""

import json

import h5py
import numpy as np
import psutil
import pytest

from burnfront.errors import InputError
from burnfront.web.folder import Folder
from burnfront.web.guards import MAX_REQUEST_BYTES, MAX_UPLOAD_BYTES, Access

OUTSIDE = "lies outside the folder"


def test_it_listens_on_loopback_only(server):
    sockets = (each for child in psutil.Process().children() for each in child.net_connections())
    assert {each.laddr.ip for each in sockets if each.laddr.port == server.port} == {"127.0.0.1"}


def test_a_port_in_use_gets_a_message(server, burnfront):
    assert f"port {server.port}" in burnfront("serve", "--port", server.port).error


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "rebound.invalid"}, 400),
        ({"Host": "127.0.0.1.invalid"}, 400),
        ({"Origin": "http://other.invalid"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
    ],
)
def test_other_hosts_and_origins_are_refused(server, headers, status):
    assert server.request("POST", "/api/session/about", "{}", headers)[0] == status


@pytest.mark.parametrize("path", ["/api/session/about", "/upload?name=stranger.txt"])
@pytest.mark.parametrize("token", ["", "0" * 32, "é"])
def test_a_request_without_the_printed_token_is_refused(server, path, token):
    status, _, body = server.request("POST", path, "{}", token=token)
    assert (status, b"burnfront serve" in body) == (401, True)
    assert not (server.folder / "burnfront-work" / "stranger.txt").exists()


def test_the_ticket_that_starts_a_browser_works_once():
    access = Access()
    secrets = [access.ticket, access.ticket, "", Access().token, access.token, access.token]
    assert list(map(access.admits, secrets)) == [True, False, False, False, True, True]


def test_a_link_opens_the_page_which_may_load_only_from_here(server):
    linked = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    status, headers, _ = server.request("GET", "/", headers=linked, token="")
    assert status == 200
    assert "default-src 'self'" in headers["Content-Security-Policy"]


@pytest.mark.parametrize("path", ["/api/session/parse_quantity", "/api/folder/keep"])
def test_only_actions_can_be_called(server, path):
    assert server.request("POST", path, "{}")[0] == 404


@pytest.mark.parametrize(
    ("path", "limit"),
    [("/upload?name=a", MAX_UPLOAD_BYTES), ("/api/motor/read", MAX_REQUEST_BYTES)],
)
def test_a_large_request_is_refused_before_it_is_read(server, path, limit):
    assert server.request("POST", path, headers={"Content-Length": str(limit + 1)})[0] == 413


def test_an_upload_stays_in_its_subfolder_and_replaces_nothing(server):
    names = [
        json.loads(server.request("POST", "/upload?name=../../up.txt", content)[2])["value"]
        for content in (b"one", b"two", b"one")
    ]
    assert names[0] == names[2] != names[1]
    assert [(server.folder / name).read_bytes() for name in names] == [b"one", b"two", b"one"]
    assert {(server.folder / name).parent for name in names} == {server.folder / "burnfront-work"}


def test_motors_outside_the_folder_are_neither_read_nor_written(server):
    folder, outside = server.folder, server.folder.with_name("outside")
    (folder / "link").symlink_to(outside)
    (outside / "port.dxf").write_text("secret")
    (folder / "names.toml").write_text('[grain]\nshape="custom"\nDrawing="../outside/port.dxf"')
    for path in ("../outside/bates.toml", f"{outside}/bates.toml", "link/bates.toml", "names.toml"):
        assert OUTSIDE in server.call("motor/read", path=path)["error"]
    assert OUTSIDE in server.call("session/listing", path="..", endings=[])["error"]
    assert "link" not in str(server.call("session/listing", path="", endings=[])["value"])

    motor = server.call("motor/catalogue")["value"]["first"]
    assert (
        OUTSIDE
        in server.call("motor/save", motor=motor, path="link/a.toml", replace="any")["error"]
    )
    assert not (outside / "a.toml").exists()
    changes = {"drawing": "../outside/port.dxf"}
    (folder / "own.dxf").write_text("")
    refusal = server.call(
        "grain/read", path="own.dxf", length=1, inhibited="both", radius=0.04, changes=changes
    )
    assert "changes drawing" in refusal["error"]
    motor["grain"] = [{"shape": "custom", "length": 0.1, "count": 1, **changes}]
    assert OUTSIDE in server.call("motor/simulate", motor=motor, system="metric")["error"]


def test_data_that_draw_on_files_outside_the_folder_are_refused(server):
    folder, outside = server.folder, server.folder.with_name("outside")
    (outside / "cells.vtu").write_text("secret")
    index = '<VTKFile><Collection><DataSet file="{}"/></Collection></VTKFile>'
    (folder / "inner.vtm").write_text(index.format("../outside/cells.vtu"))
    (folder / "outer.pvd").write_text(index.format("inner.vtm"))
    (folder / "case" / "0").mkdir(parents=True)
    (folder / "case" / "constant").symlink_to(outside)
    for path in ("outer.pvd", "case", "case/0", "../outside/*.vtu", "*/constant/*.vtu"):
        assert OUTSIDE in server.finish("data/describe", source={"path": path})["error"], path


def linked(file, source):
    file["T"] = h5py.ExternalLink(f"{source}.h5", "/T")


def linked_within_a_group(file, source):
    file["deep/down/all"] = h5py.ExternalLink(f"{source}.h5", "/")
    file["T"] = h5py.SoftLink("/deep/down/all/T")


def virtual(file, source):
    layout = h5py.VirtualLayout((4,), "f8")
    layout[:] = h5py.VirtualSource(f"{source}.h5", "T", (4,))
    file.create_virtual_dataset("T", layout)


def virtual_by_pattern(file, source):
    blocks = h5py.h5s.create_simple((4,), (h5py.h5s.UNLIMITED,))
    blocks.select_hyperslab((0,), (h5py.h5s.UNLIMITED,), (4,), (4,))
    storage = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    storage.set_virtual(blocks, f"{source[:-1]}%b.h5".encode(), b"T", h5py.h5s.create_simple((4,)))
    h5py.h5d.create(file.id, b"T", h5py.h5t.IEEE_F64LE, blocks, storage)


def stored_outside(file, source):
    file.create_dataset("T", (4,), "f8", external=[(f"{source}.raw", 0, 32)])


@pytest.mark.parametrize(
    "refer", [linked, linked_within_a_group, virtual, virtual_by_pattern, stored_outside]
)
def test_an_hdf_file_may_draw_only_on_files_under_the_folder(server, refer, monkeypatch):
    monkeypatch.chdir(server.folder)
    heat, outside = np.array([300.0, 400, 500, 600]), server.folder.with_name("outside")
    sources = {"near": "heat0", "up": "../outside/heat0", "far": f"{outside}/heat0"}
    for name, source in sources.items():
        heat.tofile(f"{source}.raw")
        with h5py.File(f"{source}.h5", "w") as file:
            file["T"] = heat
        with h5py.File(f"{refer.__name__}-{name}.nc", "w") as file:
            refer(file, source)
        with h5py.File(f"{refer.__name__}-{name}.nc") as file:
            assert file["T"][:].tolist() == heat.tolist()  # so HDF5 does follow it
    with h5py.File(f"{refer.__name__}-chain.nc", "w") as file:
        linked(file, f"{refer.__name__}-middle")
    with h5py.File(f"{refer.__name__}-middle.h5", "w") as file:
        refer(file, sources["up"])

    assert Folder(server.folder).readable(f"{refer.__name__}-near.nc")
    for name in ("up", "far", "chain"):
        outcome = server.finish("data/describe", source={"path": f"{refer.__name__}-{name}.nc"})
        assert OUTSIDE in outcome["error"], name


def test_a_linked_index_is_checked_from_where_the_link_lies(server):
    folder = server.folder
    (folder.with_name("outside") / "far.vtu").write_text("secret")
    (folder / "low" / "lower").mkdir(parents=True)
    index = '<VTKFile><Collection><DataSet file="../outside/far.vtu"/></Collection></VTKFile>'
    (folder / "low" / "lower" / "index.pvd").write_text(index)
    (folder / "alias1.pvd").symlink_to("low/lower/index.pvd")
    assert OUTSIDE in server.finish("data/describe", source={"path": "alias*.pvd"})["error"]


def test_a_mechanism_may_take_no_section_from_outside(server):
    (server.folder.with_name("outside") / "my gas.yaml").write_text("species: []")
    (server.folder / "gas.yaml").write_text(
        "phases: [{species: [../outside/my gas.yaml/species: all]}]"
    )
    with pytest.raises(InputError, match=OUTSIDE):
        Folder(server.folder).readable("gas.yaml")
