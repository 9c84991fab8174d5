"""An assistant's prompt and a workspace's home page, filled in."""

import json
import sys
from datetime import datetime
from functools import lru_cache

from sayso.domain.assistants import PLAIN_TEMPLATE, Assistant, Variable
from sayso.domain.chats import Chat, Value
from sayso.domain.errors import Problem, SaysoError
from sayso.domain.workspaces import Workspace


def assistant_prompt(assistant: Assistant, workspace: Workspace | None, chat: Chat, model: str) -> str:
    """The role prompt goes in as a value, so braces in it stay as they are."""
    if assistant.template == PLAIN_TEMPLATE:
        return assistant.prompt.strip()
    scope: dict[str, object] = {
        # The chat's beginning, and not now: a prompt that changed every minute could never be cached.
        "_currentTime": f"{datetime.fromtimestamp(chat.created_at).astimezone():%A %Y-%m-%d %H:%M %z}",
        "_userLanguage": chat.locale,
        "_workspaceId": chat.workspace_id,
        "_workspaceName": workspace and workspace.name,
        "_assistantId": assistant.id,
        "_assistantName": assistant.name,
        "_dialogId": chat.id,
        "_modelId": model,
        "_isDarkMode": chat.dark,
        "_platform": sys.platform,
        **(workspace.variables if workspace else {}),
        **{v.name: value for v in assistant.variables if (value := _value(v, chat)) is not None},
        "_rolePrompt": assistant.prompt,
    }
    return _render(assistant.template, scope, f"The template of {assistant.name}").strip()


def home_page(workspace: Workspace) -> str:
    scope = {"workspace": {"id": workspace.id, "name": workspace.name, "vars": workspace.variables}}
    return _render(workspace.home, {**workspace.variables, **scope}, f"The home page of {workspace.name}")


def _value(variable: Variable, chat: Chat) -> Value | None:
    """A value from before the variable's type or options changed gives way to the default."""
    value = chat.variables.get(variable.name)
    if value is None or not variable.accepts(value):
        value = variable.default
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _render(source: str, scope: dict[str, object], what: str) -> str:
    if "{" not in source:
        return source
    if isinstance(result := _remembered(source, json.dumps(scope), what), Problem):
        raise SaysoError(result.code, result.message)
    return result


@lru_cache(maxsize=16)
def _remembered(source: str, scope: str, what: str) -> str | Problem:
    """A call asks several times a turn, and failing can take as long as the limit allows."""
    from sayso.workspace import liquid

    try:
        return liquid.render(source, json.loads(scope), what)
    except SaysoError as error:
        return error.problem
