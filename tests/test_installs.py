"""Building the light install, and the advice for an extra that is missing."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from paths import ROOT
from turnloom import MissingLibrary
from turnloom.kit.extras import needing


def build(target, project, out):
    command = [sys.executable, "-m", "hatchling", "build", "--target", target, "--directory", out]
    subprocess.run(command, cwd=project, check=True)
    [built] = out.iterdir()
    return built


@pytest.mark.slow
def test_the_light_sdist_builds_the_same_wheel_as_the_checkout(tmp_path):
    shutil.unpack_archive(build("sdist", ROOT / "light", tmp_path / "sdist"), tmp_path / "unpacked")
    [unpacked] = (tmp_path / "unpacked").iterdir()
    wheels = build("wheel", unpacked, tmp_path / "a"), build("wheel", ROOT / "light", tmp_path / "b")
    from_sdist, from_checkout = (sorted(zipfile.ZipFile(wheel).namelist()) for wheel in wheels)
    assert from_sdist == from_checkout
    shutil.unpack_archive(wheels[0], tmp_path / "site", "zip")
    script = "import turnloom; turnloom.load('eram').start(); print(turnloom.__file__); import turnloom_sim.rl"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path / "site", capture_output=True, text=True)
    assert done.stdout == f"{tmp_path / 'site/turnloom/__init__.py'}\n"
    assert "MissingLibrary: this needs turnloom_sim.rl.multiplayer: in a checkout of Turnloom, run" in done.stderr


PIP, UV = "run '/my env/python' -m pip install", "run uv pip install --python '/my env/python'"


@pytest.mark.parametrize(
    ("site", "installer", "source", "advice"),
    [
        ("site", "pip", ROOT, f'{PIP} "turnloom[server]"'),
        ("site", "uv", ROOT, f'{UV} "turnloom[server]"'),
        ("archive-v0/x", "uv", ROOT, f'run it again with uv\'s option --with "turnloom[server] @ {ROOT.as_uri()}"'),
        ("site", "pip", ROOT / "light", f'{PIP} "{ROOT}[server]"'),
        ("site", "uv", ROOT / "light", f'{UV} "{ROOT}[server]"'),
        ("site", "pip", ROOT / "gone/light", f'in a checkout of Turnloom, {PIP} ".[server]"'),
    ],
    ids=["pip", "uv", "uvx", "light by pip", "light by uv", "light with no checkout"],
)
def test_the_advice_for_a_missing_extra_fits_the_install(site, installer, source, advice, tmp_path, monkeypatch):
    (info := tmp_path / site / "turnloom-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: turnloom\n" + "Provides-Extra: server\n" * (source.name != "light"))
    (info / "INSTALLER").write_text(f"{installer}\n")
    (info / "direct_url.json").write_text(json.dumps({"url": source.as_uri(), "dir_info": {}}))
    monkeypatch.syspath_prepend(info.parent)
    monkeypatch.setattr(sys, "executable", "/my env/python")
    with pytest.raises(MissingLibrary) as refusal, needing("server"):
        import no_such_library  # noqa: F401
    assert str(refusal.value) == f"this needs no_such_library: {advice}"


def test_pipx_is_asked_to_install_into_its_own_environment(tmp_path, monkeypatch):
    (tmp_path / "pipx_metadata.json").write_text("{}")
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    with pytest.raises(MissingLibrary, match=rf'pipx runpip {tmp_path.name} install "turnloom\[rl\]"'), needing("rl"):
        import no_such_library  # noqa: F401


def test_an_environment_with_no_pip_of_its_own_is_named_to_another(monkeypatch):
    monkeypatch.setitem(sys.modules, "pip", None)
    with pytest.raises(MissingLibrary, match=r'pip (install )?--python \S.* "turnloom\[rl\]"'), needing("rl"):
        import no_such_library  # noqa: F401
