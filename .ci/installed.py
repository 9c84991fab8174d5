"""Runs an installed Sayso: its page must be whole, and each model must work."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx2

SAYSO = str(Path(sys.executable).with_name("sayso"))


def run(*arguments: str) -> str:
    return subprocess.check_output([SAYSO, *arguments], stdin=subprocess.DEVNULL, text=True)


with tempfile.TemporaryDirectory() as home:
    os.environ["SAYSO_HOME"] = home
    run("setup", "--preset", "starter")
    run("say", "The weather is very nice today.", "-o", f"{home}/a.wav")
    assert re.search("weather|nice|today", run("transcribe", f"{home}/a.wav"))
    assert run("ask", "What is the capital of France?").strip()
    with subprocess.Popen([SAYSO, "--no-browser", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            with httpx2.Client(follow_redirects=True, trust_env=False) as browser:
                page = browser.get(server.stdout.readline().split()[-1]).raise_for_status()
                assets = re.findall(r'"(/assets/[^"]+)"', page.text)
                assert any(asset.endswith(".js") for asset in assets)
                for asset in assets:
                    browser.get(page.url.join(asset)).raise_for_status()
        finally:
            server.terminate()
print("The installed Sayso works.")
