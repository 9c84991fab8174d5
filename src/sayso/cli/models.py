"""The commands that fetch, list and remove models."""

import asyncio
from collections.abc import Callable
from typing import Any

from rich import progress
from rich.console import Console
from rich.filesize import decimal
from rich.table import Table

from sayso.app import open_app
from sayso.domain.errors import Problem, SaysoError
from sayso.domain.status import ModelFiles, PresetName


async def setup(preset: PresetName) -> None:
    async with open_app() as app:
        installing = app.begin_setup(preset)
        await _follow(installing, lambda: app.setup.preset.models if app.setup else [])
        if problem := installing.result().problem:
            offer = problem.code == "hub_refused" and preset != "starter"
            raise SaysoError(problem.code, problem.message + " Try `sayso setup --preset starter`." * offer)
    print(f"The {preset} models are ready. Run `sayso` to start.")


async def pull(name: str) -> None:
    async with open_app() as app:
        pulling = app.shelf.pull(name)
        files = list(app.shelf.downloads.values())
        await _follow(pulling, lambda: files)
        _raise(pulling.result().problem)
    print(f"{pulling.result().title} is ready, as {name}.")


async def remove(name: str) -> None:
    async with open_app() as app:
        await app.remove_model(name)
    print(f"{name} is removed.")


async def list_models(everything: bool, as_json: bool) -> None:
    async with open_app() as app:
        models = [model for model in await app.shelf.models() if everything or model.state != "missing"]
        defaults = app.lineup.model, app.lineup.recogniser, app.lineup.voice().partition("#")[0]
    if as_json:
        print(f"[{', '.join(model.model_dump_json() for model in models)}]")
        return
    table = Table("Name", "Kind", "Size", "State", "Licence", box=None, pad_edge=False)
    for model in models:
        notes = [model.state, *["default"] * (model.name in defaults), *["too big for this machine"] * (not model.fits)]
        table.add_row(model.name, model.kind, decimal(model.total_bytes), ", ".join(notes), model.licence)
    Console(markup=False, width=10_000).print(table)  # a name that is wrapped or cut cannot be copied


async def _follow(task: asyncio.Task[Any], models: Callable[[], list[ModelFiles]]) -> None:
    columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn(), progress.DownloadColumn()
    with progress.Progress(*columns, "{task.fields[state]}", console=Console(stderr=True)) as bars:
        rows = [(bars.add_task(model.title, state=model.state), model) for model in models()]
        while not task.done():
            await asyncio.wait([task], timeout=0.1)
            for row, model in rows:
                bars.update(row, total=model.total_bytes or None, completed=model.done_bytes, state=model.state)


def _raise(problem: Problem | None) -> None:
    if problem:
        raise SaysoError(problem.code, problem.message)
