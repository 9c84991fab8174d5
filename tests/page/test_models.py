from playwright.sync_api import expect

from tests.page.steps import barriers, box, button, go, pick, say, shows
from tests.provider import error, saying
from tests.support import eventually, serving


def test_a_provider_from_its_key_to_a_chat_that_leaves_by_choice(clean, visit, provider):
    provider.models = [{"id": "m", "context_length": 9000}, {"id": "n"}]
    provider.answers = [error(401, "Bad key"), saying("chat", "From afar")]
    page = visit(clean)
    say(page, "Private")
    expect(page.locator(".privacy")).to_have_text("On this computer")
    chat = page.url

    go(page, clean, "/settings/providers")
    page.get_by_role("link", name="Any compatible server").click()
    page.get_by_label("Name", exact=True).fill("Acme")
    page.get_by_label("Address").fill(provider.address)
    page.get_by_label("Key", exact=True).fill("secret-key")
    page.get_by_label("It passes requests on").check()
    button(page, "Test connection").click()
    button(page, "Pick m").click()
    page.get_by_label("Price read").fill("5")
    button(page, "Test connection").click()
    expect(page.get_by_role("alert")).to_contain_text("Acme refused the key")
    assert barriers(page) == []
    assert "secret-key" not in page.evaluate("JSON.stringify(localStorage)")
    button(page, "Save").click()
    expect(page.get_by_role("link", name="Acme")).to_contain_text("Key saved")
    assert "secret-key" not in clean.http.get("/api/providers").text

    page.goto(chat)
    assistant = clean.assistant(model="compatible/m")["id"]
    clean.send("PATCH", f"chats/{chat.rpartition('/')[2]}", assistant_id=assistant)
    expect(page.locator(".privacy")).to_have_text("Sent to Acme")
    say(page, "More")
    button(page, "Send it there").click()
    shows(page, "Private", "Hello there.", "More", "From afar")
    assert provider.requests[-1].headers["Authorization"] == "Bearer secret-key"
    pick(page.get_by_role("button", name="Reasoning:"), "Think hard")
    say(page, "Again")
    assert provider.requests[-1].body["reasoning_effort"] == "high"
    page.locator(".ring").click()
    expect(page.get_by_role("dialog")).to_contain_text("all branches0.01")

    go(page, clean, "/providers/new/mix")
    button(page, "Add a provider").click()
    page.get_by_label("Provider", exact=True).select_option("Ollama")
    page.get_by_label("Models").fill("quick = other")
    assert barriers(page) == []
    button(page, "Save").click()
    page.get_by_role("link", name="New chat").click()
    pick(page.get_by_role("button", name="Model:"), "quick (A mix of providers)")
    say(page, "Mixed")
    expect(page.locator(".privacy")).to_have_text("On this computer")


def test_the_model_manager_and_a_voices_preview(clean, visit, script):
    clean.set(talk_by="call")
    page = visit(clean)
    go(page, clean, "/settings/models")
    expect(page.get_by_role("listitem").filter(has_text="Whisper base")).to_contain_text("Loaded")
    page.get_by_label("Download by name").fill("ollama/fresh")
    page.keyboard.press("Enter")
    expect(button(page, "Remove fresh")).to_be_visible()
    page.get_by_label("Download by name").fill("nonsense")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("no model called")
    button(page, "Remove nonsense").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_role("link", name="Voice", exact=True).click()
    expect(page.get_by_text("Licence: Public domain")).to_be_visible()
    button(page, "Hear it").click()
    eventually(lambda: page.evaluate("seen.sounds.some((sound) => sound.peak > 0.05)"))


def test_set_up_with_an_ollama_that_was_found_and_no_download(visit, script, home, tmp_path):
    with serving(home, SAYSO_MODELS=str(tmp_path / "models"), OLLAMA_HOST=script.address) as server:
        page = visit(server, 0.5, "Hello, can you hear me?")
        button(page, "Check the microphone").click()
        expect(page.get_by_text("Sayso can hear you.")).to_be_visible()
        assert page.evaluate("seen.tracks.every((track) => track.readyState === 'ended')")
        assert barriers(page) == []
        page.get_by_label("Language model").select_option("ollama/scripted")
        expect(button(page, "Download 357 MB")).to_be_visible()
        page.get_by_label("I talk by").select_option("typing")
        button(page, "Start").click()
        say(page, "Hi")
        go(page, server, "/setup")
        button(page, "Skip, and choose models myself").click()
        expect(box(page)).to_be_visible()
