import pytest

from sayso.domain.assistants import Assistant
from sayso.domain.chats import Chat
from sayso.domain.errors import SaysoError
from sayso.domain.workspaces import Workspace
from sayso.workspace.assistants import gallery
from sayso.workspace.templates import assistant_prompt

VARIABLES = [
    {"name": "text"},
    {"name": "number", "type": "number"},
    {"name": "on", "type": "toggle"},
    {"name": "many", "type": "multi_select", "options": ["a", "b"]},
    {"name": "one", "type": "select", "options": ["x", "y"], "default": "y"},
]
WORKSPACE = Workspace(id="w", name="Work", variables={"text": "from the workspace", "_modelId": "overridden"})


def render(template, **values):
    assistant = Assistant(id="a", name="Ada", prompt="Say {{ this }} <b>", template=template, variables=VARIABLES)
    return assistant_prompt(assistant, WORKSPACE, Chat(id="c", variables=values, created_at=1_780_000_000), "m")


@pytest.mark.parametrize(
    ("template", "values", "result"),
    [
        ("{% if text %}yes{% else %}no{% endif %}", {"text": ""}, "no"),
        ("{% if number or on %}yes{% else %}no{% endif %}", {"number": 0, "on": False}, "no"),
        ("{% assign n = number | minus: 1 %}{% unless n %}zero{% endunless %}", {"number": 1}, "zero"),
        ("{% if many %}yes{% endif %}", {"many": []}, "yes"),
        ("{% if text %}yes{% endif %}", {"text": "0"}, "yes"),
        ("{{ many }} {{ on }} {{ number }}", {"many": ["a", "b"], "on": True, "number": 3.0}, "ab true 3"),
        ("[{{ unknown }}{{ unknown.deeper }}] {{ one | unknown_filter }}", {}, "[] y"),
        ("{{ one }}", {"one": "no longer an option"}, "y"),
        ("{{ _rolePrompt }}!", {}, "Say {{ this }} <b>!"),
        ("{{ text }}, {{ _modelId }}", {}, "from the workspace, overridden"),
        ("{{ text }}", {"text": "{{ one }}"}, "{{ one }}"),
        ("{{ _assistantName }} {{ _workspaceName }} {{ _dialogId }} {{ _isDarkMode }}", {}, "Ada Work c false"),
        ("{{ _currentTime | date: '%Y-%m' }}", {}, "2026-05"),
        ("{% for n in (1..3) %}{{ n }} {% endfor %}", {}, "1 2 3"),
    ],
)
def test_rendering(template, values, result):
    assert render(template, **values) == result


def test_a_fault_names_its_line():
    with pytest.raises(SaysoError, match="template of Ada has a fault on line 2"):
        render("Fine\n{% iff text %}")


@pytest.mark.parametrize(
    "template",
    [
        "{% if text %}never closed",
        "{{ 1 | divided_by: 0 }}",
        "{{ 'a' | split: '' | uniq: 3 }}",
        "{% raw %}" * 11_000,
        "{% include 'secrets.json' %}",
        "{% for n in (1..1000000000) %}{% endfor %}",
        "{{ (1..1000000000) | join }}",
        "{% for a in (1..9000) %}{% for b in (1..9000) %}{% endfor %}{% endfor %}",
        "{% for a in (1..9000) %}{{ a }}{% endfor %}" * 2000,
        "{% assign s = 'aa' %}{% for n in (1..99) %}{% assign s = s | append: s %}{% endfor %}",
        "{% assign s = 'aa' %}{% for n in (1..99) %}{% assign s = s | replace: 'a', s %}{% endfor %}",
        "{% assign s = 'aa' %}{% for n in (1..99) %}{% capture s %}{{ s }}{{ s }}{% endcapture %}{% endfor %}",
        "{% assign s = 9 %}{% for n in (1..99) %}{% assign s = s | times: s %}{% endfor %}",
        "{% if text %}" * 500 + "{% endif %}" * 500,
    ],
    ids=range(14),
)
def test_a_broken_or_endless_template_is_refused(template):
    with pytest.raises(SaysoError, match="The template of Ada"):
        render(template)


def test_every_gallery_assistant_renders_and_uses_its_variables():
    assert len({profile.name for profile in gallery()}) >= 20
    for profile in gallery():
        prompt = assistant_prompt(Assistant(id="a", **profile.model_dump()), None, Chat(), "m")
        assert prompt.startswith(profile.prompt)
        assert "{" not in prompt
        assert [v.name for v in profile.variables if v.name not in profile.template] == []
