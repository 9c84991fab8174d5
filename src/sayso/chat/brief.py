"""What a chat's assistant, its workspace and the user's settings ask of a reply."""

from dataclasses import dataclass, field, replace

from sayso.chat.options import SPOKEN, SPOKEN_STYLE, TYPED, Options
from sayso.domain.assistants import LANGUAGE_NAMES, Assistant, ModelSettings
from sayso.domain.chats import Chat
from sayso.domain.errors import Problem, SaysoError
from sayso.domain.workspaces import Workspace
from sayso.workspace.templates import assistant_prompt

_ASSISTANT_GONE = Problem(
    code="assistant_gone", message="This chat's assistant was deleted. Restore it from the bin, or pick another."
)


@dataclass(frozen=True)
class Brief:
    typed: Options = field(default_factory=Options)
    spoken_instructions: str = SPOKEN
    voice: str | None = None
    language: str | None = None
    # What the recogniser listens for: a language, or "auto".
    listens_for: str = "en"

    def options(self, spoken: bool) -> Options:
        return replace(self.typed, instructions=self.spoken_instructions, spoken=True) if spoken else self.typed


def brief_for(chat: Chat, assistant: Assistant | None, workspace: Workspace | None, standing: str, model: str) -> Brief:
    """The chat's own model comes before its assistant's, and that before the default `model`."""
    model = chat.model or (assistant and assistant.model) or model
    options = Options(
        model=model, picked_at=chat.picked_at, think=chat.think, settings=ModelSettings(effort=chat.effort)
    )
    if not assistant:
        problem = _ASSISTANT_GONE if chat.assistant_id else None
        return Brief(replace(options, instructions=_join(TYPED, standing), problem=problem), _join(SPOKEN, standing))
    try:
        prompt, problem = assistant_prompt(assistant, workspace, chat, model), None
    except SaysoError as error:
        prompt, problem = "", error.problem
    settings = assistant.model_settings
    language = f"Answer in {LANGUAGE_NAMES[assistant.language]}." if assistant.language else ""
    options = replace(
        options,
        instructions=_join(prompt, standing, language),
        prompt_role=assistant.prompt_role,
        history_limit=assistant.history_limit,
        settings=settings.model_copy(update={"effort": chat.effort or settings.effort}),
        max_tokens=settings.max_tokens,
        stream=assistant.stream,
        assistant_id=assistant.id,
        problem=problem,
    )
    return Brief(options, _join(prompt, standing, SPOKEN_STYLE, language), assistant.voice, assistant.language)


def _join(*texts: str) -> str:
    return "\n\n".join(text.strip() for text in texts if text.strip())
