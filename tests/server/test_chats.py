"""Branching and the life of a chat, through the API."""

import json

from bench.phone import SOUND
from sayso.domain.messages import new_id
from tests.support import eventually, sayso, serving, text_of


def test_editing_and_regenerating_fork_and_each_fork_keeps_its_place(puppet, script, chat):
    script.reply = "A1"
    question, first = puppet.talk(chat, "Q1")
    script.reply = "A2"
    puppet.talk(chat, "Q2")
    script.reply = "B1"
    second = puppet.send("POST", f"chats/{chat}/messages/{first['id']}/regenerate", model="ollama/other")
    assert puppet.texts(chat) == ["Q1", "B1"]
    assert (script.requests[-1]["model"], script.prompt[1:]) == ("other", [("user", "Q1")])
    assert puppet.get(f"/api/chats/{chat}")["forks"] == {second["id"]: [first["id"], second["id"]]}
    puppet.send("POST", f"chats/{chat}/messages/{first['id']}/show")

    puppet.talk(chat, "Other", instead_of=question["id"])
    assert (script.requests[-1]["model"], script.prompt[1:]) == ("scripted", [("user", "Other")])
    puppet.send("POST", f"chats/{chat}/messages/{question['id']}/show")
    assert puppet.texts(chat) == ["Q1", "A1", "Q2", "A2"]
    assert len(puppet.get(f"/api/chats/{chat}/tree")) == 7

    entry = puppet.send("DELETE", f"chats/{chat}/messages/{first['id']}")
    assert puppet.texts(chat) == ["Q1", "B1"]
    puppet.send("POST", f"bin/{entry['id']}/restore")
    assert puppet.texts(chat) == ["Q1", "A1", "Q2", "A2"]


def test_an_edit_in_place_reaches_the_model_and_never_overwrites_another(puppet, script, chat):
    path = f"chats/{chat}/messages/{puppet.talk(chat, 'Hi')[1]['id']}"
    puppet.send("PATCH", path, text="Mine", was="Hello there.")
    assert "another tab" in puppet.refusal("PATCH", path, text="Theirs", was="Hello there.")
    assert "not in this chat" in puppet.refusal(
        "PATCH", path.replace(chat, puppet.talk(new_id(), "x")[0]["chat_id"]), text="x"
    )
    puppet.talk(chat, "Next")
    assert script.prompt[2] == ("assistant", "Mine")


def test_a_stopped_reply_is_continued_in_the_same_message(puppet, script, chat):
    script.reply, script.delay_s = "word " * 1000, 0.02
    reply = puppet.type(chat, "Go").json()
    eventually(lambda: text_of(puppet.messages(chat)[-1]))
    assert "still being written" in puppet.refusal("POST", f"chats/{chat}/messages/{reply['id']}/regenerate")
    puppet.send("POST", f"chats/{chat}/stop")
    partial = puppet.texts(chat)[1]
    script.reply = " the end"
    puppet.send("POST", f"chats/{chat}/messages/{reply['id']}/continue")
    assert puppet.texts(chat) == ["Go", partial + " the end"]
    assert script.prompt[2] == ("assistant", partial)
    assert puppet.messages(chat)[1]["status"] == "done"


def test_a_reply_too_long_for_the_history_is_still_continued_and_counted_whole(puppet, script, chat):
    puppet.set(window=512)
    script.reply = "word " * 400
    reply = puppet.talk(chat, "Go")[1]
    path = f"chats/{chat}/messages/{reply['id']}/continue"
    script.failures = 9
    puppet.send("POST", path)
    assert [puppet.rested(chat)[1][field] for field in ("status", "usage")] == ["done", reply["usage"]]
    script.failures, script.reply = 0, " two more"
    puppet.send("POST", path)
    assert puppet.rested(chat)[1]["usage"]["output_tokens"] == 402
    assert script.prompt[1:3] == [("user", "Go"), ("assistant", text_of(reply))]


async def test_an_edit_while_the_reply_is_spoken_stays(puppet, script, chat):
    script.reply = "This takes a little while to say aloud."
    async with puppet.ring(chat, microphone=False) as phone:
        await phone.send("response.create")
        await phone.next(SOUND)
        puppet.send("PATCH", f"chats/{chat}/messages/{puppet.rested(chat)[0]['id']}", text="Edited")
        await phone.next("response.done")
        await phone.send("response.create")
        await phone.until(lambda: len(phone.all("response.done")) == 2)
    assert puppet.texts(chat)[0] == "Edited"


async def test_deleting_ends_the_call_and_leaves_no_sound_or_words(starter, clean, script, home):
    script.reply = "This takes a little while to say aloud. " * 5
    clean.send("DELETE", f"chats/typed/messages/{clean.talk('typed', 'My secret')[0]['id']}")
    async with clean.ring("spoken") as phone:
        await phone.send("response.create")
        await phone.next(SOUND)
        clean.send("DELETE", "chats/spoken")
        clean.send("DELETE", "bin")
        assert (await phone.next("error"))["error"]["code"] == "chat_gone"
    clean.send("DELETE", "bin")
    assert [chat["title"] for chat in clean.get("/api/chats")["chats"]] == ["…"]
    assert list(home.glob("files/*/*")) == []


def test_a_model_that_is_gone_fails_the_reply_and_retry_replaces_it(puppet, script, chat):
    puppet.send("POST", "chats", id=chat)
    puppet.send("PATCH", f"chats/{chat}", model="ollama/gone")
    _, failed = puppet.talk(chat, "Keep me")
    assert "no model 'gone'" in failed["problem"]["message"]
    assert puppet.states()["model"] != "failed"
    puppet.send("PATCH", f"chats/{chat}", model=None)
    puppet.send("POST", f"chats/{chat}/messages/{failed['id']}/regenerate")
    assert puppet.texts(chat) == ["Keep me", "Hello there."]
    assert puppet.get(f"/api/chats/{chat}")["forks"] == {}


def test_another_model_waits_for_the_reply_that_is_being_written(puppet, script, chat):
    script.reply, script.delay_s = "word " * 20, 0.03
    puppet.type(chat, "First")
    puppet.send(
        "PATCH", f"chats/{(other := puppet.send('POST', 'chats', id=new_id())['chat']['id'])}", model="ollama/other"
    )
    assert puppet.talk(other, "Second")[1]["model"] == "ollama/other"
    assert puppet.rested(chat)[1]["status"] == "done"


def test_the_window_setting_applies_at_once_and_the_reply_says_what_fell_out(puppet, script, chat):
    script.shown["model_info"], script.warning = {"llama.context_length": 600}, "Deprecated."
    assert "at least 512" in puppet.refusal("PATCH", "settings", window=100)
    puppet.set(window=700)
    for number in range(6):
        messages = puppet.talk(chat, f"{number} " + "word " * 100)
    memory, usage = messages[-1]["memory"], messages[-1]["usage"]
    assert script.requests[-1]["options"]["num_ctx"] == memory["window"] == 600
    assert (memory["tokens"], memory["counted"]) == (usage["input_tokens"] + usage["output_tokens"], True)
    assert script.prompt[1][1] == next(text_of(m) for m in messages[1:] if m["id"] == memory["first_id"])
    assert messages[-1]["warnings"] == [
        "ollama/scripted reads at most 600 tokens, not the 700 in Settings.",
        "Deprecated.",
    ]


def test_the_thinking_switch(puppet, script, chat):
    script.thinking = "Hm."
    assert puppet.talk(chat, "One")[1]["parts"][0]["type"] == "reasoning"
    puppet.send("PATCH", f"chats/{chat}", think=False)
    assert [part["type"] for part in puppet.talk(chat, "Two")[3]["parts"]] == ["text"]
    assert "Hm." not in json.dumps(script.requests[-1])


def test_text_past_a_limit_is_refused_by_name(puppet, chat):
    assert "1000000" in puppet.refusal("POST", f"chats/{chat}/messages", text="x" * 1_000_001)
    assert "4,000,000" in puppet.refusal("POST", f"chats/{chat}/messages", text="", pastes=["x" * 4_000_001])
    broken = b'{"text": "", "pastes": ["x\\ud83d"]}'
    headers = {"Content-Type": "application/json"}
    assert puppet.http.post(f"/api/chats/{chat}/messages", content=broken, headers=headers).status_code == 422
    assert puppet.messages(chat) == []


def test_a_chat_in_the_bin_takes_no_message_and_comes_back_whole(puppet, script, chat):
    script.reply, script.delay_s = "word " * 1000, 0.02
    puppet.type(chat, f"Find {chat}")
    entry = puppet.send("DELETE", f"chats/{chat}")
    assert "in the bin" in puppet.refusal("POST", f"chats/{chat}/messages", text="More")
    assert puppet.get(f"/api/search?q={chat}") == puppet.get(f"/api/chats?q={chat}")["chats"] == []
    puppet.send("POST", f"bin/{entry['id']}/restore")
    assert [message["status"] for message in puppet.messages(chat)] == ["done", "stopped"]
    assert len(puppet.get(f"/api/search?q={chat}")) == 1


async def test_a_temporary_chat_never_reaches_the_disk(starter, script, home, speech):
    script.reply = "Zebra reply."
    for _ in range(2):  # after a restart, a page may go on with the same id
        with serving(home, "--model", "ollama/scripted", OLLAMA_HOST=script.address) as server:
            server.choose_starter().set(auto_titles=True, keep_recordings=True)
            assert len(server.talk("temp-1", "Zebra question")) == 2
            async with server.ring("temp-1") as phone:
                phone.say(speech("Is a zebra a horse?"))
                await phone.next("response.done")
            assert len(server.rested("temp-1")) == 4
            assert server.get("/api/chats")["chats"] == server.get("/api/search?q=zebra") == []
            assert not any(b"ebra" in file.read_bytes() for file in home.rglob("*") if file.is_file())
            assert not (home / "files").exists()


def test_titles_come_after_the_reply_extend_its_prompt_and_respect_the_user(puppet, script, chat):
    def title(chat_id):
        return puppet.get(f"/api/chats/{chat_id}")["chat"]["title"]

    puppet.set(auto_titles=True)
    script.reply = '**Title: "Trip to Paris"**'
    puppet.talk(unrelated := new_id(), "Hello")
    puppet.talk(named := new_id(), "Another trip")
    puppet.send("PATCH", f"chats/{named}", title="  My\nname ")
    puppet.talk(chat, "Plan a trip")
    eventually(lambda: title(chat) == "Trip to Paris")
    reply, titling = (request for request in script.requests if request["messages"][1]["content"] == "Plan a trip")
    assert titling["messages"][:2] == reply["messages"]
    assert titling["options"]["num_ctx"] == reply["options"]["num_ctx"]
    assert (title(named), title(unrelated)) == ("My name", "Hello")


async def test_no_title_is_written_during_a_call(puppet, script, chat):
    puppet.set(auto_titles=True, title_model="ollama/other")
    async with puppet.ring(chat, microphone=False) as phone:
        puppet.talk(chat, "Hello")
        await phone.send("response.create")
        await phone.next("response.done")
        assert {request["model"] for request in script.requests} == {"scripted"}
    eventually(lambda: puppet.get(f"/api/chats/{chat}")["chat"]["title"] == "Hello there")
    assert script.requests[-1]["model"] == "other"


def test_the_terminal_reads_the_history_beside_the_server(clean, script):
    script.reply = "Un café \x1b[2J"
    question, _ = clean.talk("one", "Old question")
    clean.talk("one", "New question", instead_of=question["id"])
    assert [(chat["id"], chat["title"]) for chat in json.loads(sayso("chats", "--json").stdout)] == [
        ("one", "Old question")
    ]
    shown = json.loads(sayso("show", "one", "--json").stdout)
    assert [(m["role"], m["text"]) for m in shown["messages"]] == [
        ("user", "New question"),
        ("assistant", script.reply),
    ]
    hits = json.loads(sayso("search", "old", "question", "--json").stdout)
    assert [(hit["chat_id"], hit["message_id"], hit["snippet"]) for hit in hits] == [
        ("one", question["id"], "Old question")
    ]
    for printed in (sayso("search", "cafe").stdout, sayso("show", "one").stdout):
        assert "Un café" in printed
        assert "\x1b" not in printed
    assert "no such chat" in sayso("show", "two").stderr
    assert json.loads(sayso("search", "absent", "--json").stdout) == []
