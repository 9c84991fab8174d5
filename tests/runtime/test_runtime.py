import asyncio
import subprocess
import sys
from contextlib import asynccontextmanager

from sayso.runtime.activity import Activity
from sayso.runtime.secrets import access_token
from sayso.runtime.slot import Slot


async def test_a_slot_loads_once_and_unloads_before_it_switches(no_leaked_tasks):
    log, chosen = [], ["a"]

    @asynccontextmanager
    async def open_model(name):
        await asyncio.sleep(0.01)
        log.append(f"load {name}")
        yield name
        log.append(f"unload {name}")

    slot = Slot(open_model, lambda: chosen[-1], lambda: None)
    impatient = asyncio.create_task(slot.get())
    await asyncio.sleep(0)
    impatient.cancel()
    assert await asyncio.gather(slot.get(), slot.get()) == ["a", "a"]
    chosen.append("b")
    assert await slot.get() == "b"
    await slot.close()
    assert log == ["load a", "unload a", "load b", "unload b"]


async def test_a_model_in_use_is_never_unloaded_and_everyone_gets_their_turn(no_leaked_tasks):
    loaded = []

    @asynccontextmanager
    async def open_model(name):
        await asyncio.sleep(0.001)
        loaded.append(model := [name])
        yield model
        loaded.remove(model)

    async def work(name, at):
        await asyncio.sleep(at / 1000)
        if at % 7 == 0:
            slot.reload_on_next_use()
        async with slot.use(name) as model:
            await asyncio.sleep(0.002)
            assert loaded == [[name]]
            assert loaded[0] is model

    slot = Slot(open_model, lambda: "a", lambda: None)
    await asyncio.wait_for(asyncio.gather(*(work("abcab"[at % 5], at) for at in range(60))), 10)
    await slot.close()


async def test_background_work_gives_way_and_starts_over(no_leaked_tasks):
    activity, begun, log = Activity(), asyncio.Event(), []

    async def work():
        log.append("begun")
        begun.set()
        await asyncio.sleep(0.05)
        log.append("done")

    waiting = asyncio.create_task(activity.when_quiet(work))
    await begun.wait()
    with activity.hold():
        await asyncio.sleep(0.4)
        log.append("reply")
    await waiting
    assert log == ["begun", "reply", "begun", "done"]


def test_the_token_lasts_and_is_private(tmp_path, monkeypatch):
    assert access_token(tmp_path) == access_token(tmp_path)
    assert sys.platform == "win32" or (tmp_path / "secrets.json").stat().st_mode & 0o777 == 0o600
    monkeypatch.setenv("SAYSO_TOKEN", "mine")
    assert access_token(tmp_path) == "mine"


def test_telemetry_is_off_before_any_model_library_loads(monkeypatch):
    for name in ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"):
        monkeypatch.setenv(name, "0")
    check = (
        "import os, sys, sayso.cli.main, sayso.server.serve\n"
        "assert not {'onnxruntime', 'ctranslate2', 'huggingface_hub', 'xllamacpp', 'av'} & set(sys.modules)\n"
        "assert os.environ['ORT_DISABLE_TELEMETRY'] == os.environ['HF_HUB_DISABLE_TELEMETRY'] == '1'"
    )
    subprocess.run([sys.executable, "-c", check], check=True)
