"""Workspaces and assistants, through the API."""

import json

import pytest

from bench.phone import SOUND
from sayso.speech.audio import from_pcm
from tests.support import REAL_TIME, words

LEVEL = {"name": "level", "type": "select", "options": ["easy", "hard"], "default": "easy"}


def test_folders_nest_but_never_into_themselves(puppet):
    outer = puppet.workspace("Outer", kind="folder")
    inner = puppet.workspace("Inner", kind="folder", parent_id=outer["id"])
    for target in (outer, inner):
        assert "into itself" in puppet.refusal("PUT", "workspaces", **outer | {"parent_id": target["id"]})
    assert "not a folder" in puppet.refusal("PUT", "workspaces", **inner | {"parent_id": "main"})
    assert "is a folder" in puppet.refusal("POST", "chats", workspace_id=inner["id"])
    assert "cannot be deleted" in puppet.refusal("DELETE", "workspaces/main")


def test_a_deleted_folder_comes_back_with_what_was_in_it(clean):
    folder = clean.workspace("Folder", kind="folder")
    work = clean.workspace(parent_id=folder["id"])
    assistant = clean.assistant(workspace_id=work["id"])
    for chat in ("kept", "binned"):
        clean.send("POST", "chats", id=chat, workspace_id=work["id"])
        clean.talk(chat, chat)

    def places():
        return {chat["id"]: chat["workspace_id"] for chat in clean.get("/api/chats")["chats"]}

    earlier = clean.send("DELETE", "chats/binned")
    entry = clean.send("DELETE", f"workspaces/{folder['id']}")
    assert (places(), clean.get("/api/assistants"), len(clean.get("/api/workspaces"))) == ({}, [], 1)
    clean.send("POST", f"bin/{earlier['id']}/restore")
    clean.send("POST", f"bin/{entry['id']}/restore")
    assert places() == {"kept": work["id"], "binned": "main"}
    assert clean.get("/api/assistants") == [assistant]
    assert work in clean.get("/api/workspaces")
    clean.send("DELETE", f"workspaces/{folder['id']}")
    assert clean.send("DELETE", "bin") == ["kept"]
    assert (clean.get("/api/bin"), clean.get("/api/search?q=kept"), places()) == ([], [], {"binned": "main"})


def test_deleting_a_workspace_stops_its_replies(puppet, script, chat):
    script.reply, script.delay_s = "word " * 1000, 0.02
    puppet.send("POST", "chats", id=chat, workspace_id=(work := puppet.workspace()["id"]))
    puppet.type(chat, "Go")
    entry = puppet.send("DELETE", f"workspaces/{work}")
    puppet.send("POST", f"bin/{entry['id']}/restore")
    assert puppet.messages(chat)[1]["status"] == "stopped"


def test_an_empty_chat_follows_its_workspaces_default_until_one_is_chosen(puppet, chat):
    work, assistant = puppet.workspace(), puppet.assistant()["id"]
    puppet.send("POST", "chats", id=chat, workspace_id=work["id"])
    puppet.send("PUT", "workspaces", **work | {"default_assistant_id": assistant})
    assert puppet.send("POST", "chats", id=chat)["chat"]["assistant_id"] == assistant
    puppet.send("PATCH", f"chats/{chat}", assistant_id=None)
    assert puppet.talk(chat, "Hi")[1]["assistant_id"] is None


def test_an_assistant_shapes_the_request_and_the_preview_is_what_is_sent(puppet, script, chat):
    script.shown["parameters"] = 'stop      "<|end|>"\ntemperature 1'
    sampling = {"temperature": 0, "top_p": 0.5, "presence_penalty": 1, "frequency_penalty": -1, "seed": 0}
    assistant = puppet.assistant(
        prompt="Teach.",
        template="{{ _rolePrompt }} {{ level }} {{ school }}",
        variables=[LEVEL],
        prompt_role="assistant",
        model="ollama/other",
        model_settings={**sampling, "max_tokens": 77, "stop": ["END"]},
        history_limit=1,
    )
    work = puppet.workspace(default_assistant_id=assistant["id"], variables={"school": "Oak"}, home="# {{ school }}")
    assert puppet.http.get(f"/api/workspaces/{work['id']}/home").text == "# Oak"
    puppet.set(instructions="I am nine.")
    puppet.send("POST", "chats", id=chat, workspace_id=work["id"])
    assert "one of easy, hard" in puppet.refusal("PATCH", f"chats/{chat}", variables={"level": "odd"})
    puppet.send("PATCH", f"chats/{chat}", variables={"level": "hard"})
    puppet.talk(chat, "One")
    puppet.talk(chat, "Two")
    assert script.prompt == [("assistant", "Teach. hard Oak\n\nI am nine."), ("user", "Two")]
    preview = puppet.send("POST", "preview", chat_id=chat)
    assert (preview["role"], preview["typed"]) == script.prompt[0]
    assert script.requests[-1]["model"] == "other"
    assert script.requests[-1]["options"] == {
        **sampling,
        "num_ctx": 8192,
        "num_predict": 77,
        "stop": ["<|end|>", "END"],
    }
    puppet.send("PATCH", f"chats/{chat}", model="ollama/scripted")
    assert puppet.talk(chat, "Three")[-1]["model"] == "ollama/scripted"


@pytest.mark.parametrize(("retries", "status"), [(0, "failed"), (1, "done")])
def test_retries(puppet, script, chat, retries, status):
    puppet.send("POST", "chats", id=chat, assistant_id=puppet.assistant(model_settings={"retries": retries})["id"])
    script.failures = 1
    assert puppet.talk(chat, "Hi")[1]["status"] == status


def test_a_deleted_assistant_is_named_and_the_message_is_kept(puppet, script, chat):
    assistant = puppet.assistant(prompt="Teach.")
    puppet.send("POST", "chats", id=chat, assistant_id=assistant["id"])
    entry = puppet.send("DELETE", f"assistants/{assistant['id']}")
    _, failed = puppet.talk(chat, "Keep me")
    assert "assistant was deleted" in failed["problem"]["message"]
    puppet.send("POST", f"bin/{entry['id']}/restore")
    puppet.send("POST", f"chats/{chat}/messages/{failed['id']}/regenerate")
    assert puppet.texts(chat) == ["Keep me", "Hello there."]
    assert script.prompt[0] == ("system", "Teach.")


def test_a_stale_or_broken_save_changes_nothing(puppet):
    first = puppet.assistant()
    second = puppet.send("PUT", "assistants", **first | {"prompt": "From one tab"})
    assert "another tab" in puppet.refusal("PUT", "assistants", **first | {"prompt": "From the other"})
    assert "has a fault" in puppet.refusal("PUT", "assistants", **second | {"template": "{% if %}"})
    assert "homepage" in puppet.refusal("PUT", "assistants", **second | {"homepage": "javascript:alert(1)"})
    remote = {"kind": "picture", "value": "https://tracker.example/a.png"}
    assert "avatar" in puppet.refusal("PUT", "assistants", **second | {"avatar": remote})
    assert second in puppet.get("/api/assistants")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_exported_assistant_imports_as_it_was(puppet, encoding):
    assistant = puppet.assistant("Niño 🦊", variables=[LEVEL], avatar={"kind": "emoji", "value": "🦊"}, language="es")
    exported = puppet.http.get(f"/api/assistants/{assistant['id']}/export").text.replace("\n", "\r\n")
    [copy] = puppet.http.post("/api/assistants/import", content=exported.encode(encoding)).json()
    assert copy["id"] != assistant["id"]
    assert copy | {"id": assistant["id"]} == assistant


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not JSON"),
        ('{"name": "Cut', "not JSON"),
        ("[1]", "not in the format"),
        (json.dumps([{"name": "Good"}, {"name": "Bad", "promt": ""}]), "assistant 2: promt"),
    ],
)
def test_a_bad_import_names_its_cause_and_adds_nothing(puppet, content, cause):
    before = puppet.get("/api/assistants")
    assert cause in puppet.http.post("/api/assistants/import", content=content).json()["error"]["message"]
    assert puppet.get("/api/assistants") == before


def test_restoring_defaults_keeps_what_the_user_wrote(puppet):
    puppet.set(theme="dark", instructions="Mine", shortcuts={"search": "Mod+J"})
    assert "two actions" in puppet.refusal("PATCH", "settings", shortcuts={"search": "Mod+K"})
    settings = puppet.send("DELETE", "settings")
    assert (settings["theme"], settings["instructions"], settings["shortcuts"]["search"]) == (
        "system",
        "Mine",
        "Mod+Shift+F",
    )


@REAL_TIME
async def test_a_call_follows_the_assistant_the_branch_and_their_changes(puppet, script, speech, chat):
    assistant = puppet.assistant(template="Level {{ level }}.", variables=[LEVEL])
    puppet.send("POST", "chats", id=chat, assistant_id=assistant["id"])
    first = puppet.talk(chat, "Typed")[1]
    async with puppet.ring(chat) as phone:
        script.reply = "Another."
        await phone.send("response.create", response={"sayso": {"instead_of": first["id"], "model": "ollama/other"}})
        done = await phone.next("response.done")
        assert phone.all(SOUND)
        assert (puppet.texts(chat), script.requests[-1]["model"]) == (["Typed", "Another."], "other")
        puppet.send("POST", f"chats/{chat}/messages/{first['id']}/show")
        puppet.send("PATCH", f"chats/{chat}", variables={"level": "hard"})
        phone.say(speech("What is the capital of France?"))
        await phone.next("response.done", after=done["at"])
    assert script.prompt[0] == ("system", puppet.send("POST", "preview", chat_id=chat)["spoken"])
    assert script.prompt[0][1].startswith("Level hard.")
    assert script.prompt[2] == ("assistant", "Hello there.")


@REAL_TIME
async def test_an_assistant_listens_and_speaks_in_its_own_language(puppet, script, chat):
    script.reply = "Buenos días, me gusta mucho la comida de mi casa."
    puppet.send("POST", "chats", id=chat, assistant_id=puppet.assistant(language="es")["id"])
    reply = puppet.talk(chat, "Hola")[1]
    assert script.prompt[0] == ("system", "Answer in Spanish.")
    pcm = puppet.http.get(f"/api/chats/{chat}/messages/{reply['id']}/speech").content
    async with puppet.ring(chat) as phone:
        phone.say(from_pcm(pcm))
        await phone.next("response.created")
    assert len(set(words(phone.transcripts[0])) & set(words(script.reply))) >= 4
