import re
from pathlib import Path

from sayso.cli.main import cli
from sayso.domain.settings import Settings
from sayso.server.api import build_api

ROOT = Path(__file__).parents[1]
MANUAL = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))


def test_every_command_setting_variable_and_route_is_documented():
    source = "".join(file.read_text("utf-8") for file in (ROOT / "src").rglob("*.py"))
    names = [
        *(f"sayso {command}" for command in cli if not command.startswith("-")),
        *(f"`{setting}`" for setting in Settings.model_fields),
        *(f"`{variable}`" for variable in re.findall(r'environ\.get\("(\w+)"', source)),
        *re.findall(r'"(sayso\.(?!db|llm|models|json)\w+)"', source),
        *build_api().openapi()["paths"],
    ]
    assert [name for name in names if name not in MANUAL] == []
