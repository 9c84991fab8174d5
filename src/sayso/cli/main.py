"""The commands. Each imports what it needs when it runs, so that `--help` is quick."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter, validators

cli = App(
    name="sayso",
    help="A private AI assistant that you talk to. With no command, it opens the app in your browser.",
    default_parameter=Parameter(negative=()),
    result_action="return_none",
)


@cli.default
@cli.command
async def serve(
    *,
    port: Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535))] = 8765,
    no_browser: bool = False,
    model: str | None = None,
) -> None:
    """Run the app and open it in the browser.

    Parameters
    ----------
    port
        The port to listen on; 0 picks a free one.
    no_browser
        Only print the link.
    model
        The language model for this run, such as ollama/qwen3.
    """
    import threading
    import webbrowser

    from sayso.server.serve import serve

    def on_ready(link: str, single_use_link: str) -> None:
        print(f"Sayso is running. Open {link}\nPress Ctrl-C to quit.", flush=True)
        if not no_browser:  # some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=[single_use_link], daemon=True).start()

    await serve(port, model, on_ready)


@cli.command
async def setup(*, preset: Literal["recommended", "starter"] = "recommended") -> None:
    """Download a set of models and make it the choice.

    Parameters
    ----------
    preset
        recommended suits this machine's memory and speed; starter is small, and its answers are weak.
    """
    from sayso.cli import models

    await models.setup(preset)


@cli.command
def ask(text: str = "", /, *, model: str | None = None) -> None:
    """Stream the answer to one question. Nothing is saved.

    Parameters
    ----------
    text
        The question. Piped standard input is added to it, or stands in for it.
    model
        The language model, such as ollama/qwen3.
    """
    from sayso.cli import actions

    actions.ask(text, model)


@cli.command
async def transcribe(file: Path, /, *, model: str | None = None) -> None:
    """Print the words spoken in an audio or video file.

    Parameters
    ----------
    model
        The recogniser, such as whisper-small.
    """
    from sayso.cli import actions

    await actions.transcribe(file, model)


@cli.command
async def say(
    text: str, /, *, output: Annotated[Path, Parameter(name=["--output", "-o"])], voice: str | None = None
) -> None:
    """Speak a text into a WAV file.

    Parameters
    ----------
    text
        Plain text or Markdown.
    output
        The file to write.
    voice
        The voice, such as en_US-john-medium or kokoro#af_heart.
    """
    from sayso.cli import actions

    await actions.say(text, output, voice)


Json = Annotated[bool, Parameter(name="--json", help="Print JSON.")]
Limit = Annotated[int | None, Parameter(validator=validators.Number(gte=1), help="Print at most this many.")]


@cli.command
def chats(*, as_json: Json = False, limit: Limit = None) -> None:
    """List the chats of every workspace, pinned and newest first."""
    from sayso.cli import history

    history.chats(as_json, limit)


@cli.command
def show(id: str, /, *, as_json: Json = False) -> None:
    """Print a chat's shown branch."""
    from sayso.cli import history

    history.show(id, as_json)


@cli.command
def search(
    query: str, /, *more: Annotated[str, Parameter(show=False)], as_json: Json = False, limit: Limit = None
) -> None:
    """Find the messages, on any branch, that hold every word of the query."""
    from sayso.cli import history

    history.search(" ".join([query, *more]), as_json, limit)


cli.command(models_cli := App(name="models", help="List, download and remove models."))


@models_cli.command(name="list")
async def list_models(*, everything: Annotated[bool, Parameter(name="--all")] = False, as_json: Json = False) -> None:
    """List the models on this machine, or with --all also those that are on offer."""
    from sayso.cli import models

    await models.list_models(everything, as_json)


@models_cli.command
async def pull(name: str, /) -> None:
    """Download a model. If it is cut off, the same command goes on from there.

    Parameters
    ----------
    name
        One from `sayso models list --all`, a Piper voice, hf:OWNER/REPOSITORY or ollama/NAME.
    """
    from sayso.cli import models

    await models.pull(name)


@models_cli.command
async def remove(name: str, /) -> None:
    """Delete a downloaded model."""
    from sayso.cli import models

    await models.remove(name)


@cli.command
async def doctor(*, model: str | None = None) -> None:
    """Check the machine, the models and the providers, time each stage, and say what to change."""
    from sayso.cli.doctor import doctor

    await doctor(model)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a pipe on Windows would otherwise refuse most of Unicode
    try:
        cli()
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        from sayso.runtime.tasks import explain

        sys.exit(f"sayso: {explain(error)}")
