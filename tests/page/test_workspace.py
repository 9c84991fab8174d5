import base64
import json
import re

import pytest
from playwright.sync_api import expect

from tests.page.steps import RICH, barriers, box, button, go, pick, say, shows

PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


def heading(page):
    return page.locator("main h1")


def test_a_workspace_from_its_making_to_the_bin(clean, visit):
    page = visit(clean)
    say(page, "Plan the garden")
    pick(button(page, "Add a workspace or a folder"), "New folder")
    page.get_by_label("Name").fill("Home")
    page.keyboard.press("Control+s")
    pick(button(page, "Actions for Home"), "New workspace")
    page.get_by_label("Name").fill("Garden")
    page.get_by_label("Home page").fill("Grow **{{ crop }}**")
    button(page, "Add a variable").click()
    page.get_by_label("Variable name").fill("crop")
    page.get_by_label("Value").fill("beans")
    button(page, "Save").click()
    expect(page.locator(".markdown strong")).to_have_text("beans")

    sidebar = page.get_by_role("complementary")
    sidebar.get_by_role("link", name="Personal").click()
    pick(button(sidebar, "Actions for Plan the garden"), "Rename")
    page.get_by_label("Title").fill("Beds")
    page.keyboard.press("Enter")
    pick(button(sidebar, "Actions for Beds"), "Pin")
    expect(sidebar.get_by_role("heading", name="Pinned")).to_be_visible()
    pick(button(sidebar, "Actions for Beds"), "Move to", "Home / Garden")
    expect(sidebar.get_by_role("link", name="Beds")).to_have_count(0)
    page.go_back()
    expect(heading(page)).to_have_text("Garden")
    page.get_by_role("main").get_by_role("link", name="Beds").click()
    shows(page, "Plan the garden", "Hello there.")
    go(page, clean, "/")
    expect(heading(page)).to_have_text("Beds")

    pick(button(page, "Actions for Home"), "Delete")
    expect(page.get_by_text("This chat is in the bin")).to_be_visible()
    page.get_by_role("link", name="Look in the bin").click()
    button(page, "Restore").click()
    page.go_back()
    shows(page, "Plan the garden", "Hello there.")
    pick(button(page.get_by_role("main"), "Actions for Beds"), "Delete")
    sidebar.get_by_role("link", name="Bin").click()
    button(page, "Empty the bin").click()
    button(page, "Delete for good").click()
    expect(page.get_by_text("The bin is empty")).to_be_visible()
    go(page, clean, "/no/such/place")
    expect(heading(page)).to_have_text("Not found")


def test_an_assistant_from_the_editor_to_a_chat_and_a_file(clean, visit, script):
    page = visit(clean)
    go(page, clean, "/assistants/new")
    page.get_by_label("Name", exact=True).fill("Coach")
    page.get_by_label("Role prompt").fill("Coach me.")
    page.get_by_label("Template").fill("{{ _rolePrompt }} {% if sport %}")
    expect(page.get_by_role("alert")).to_contain_text("has a fault")
    page.get_by_label("Template").fill("{{ _rolePrompt }} Sport: {{ sport }}")
    button(page, "Add a variable").click()
    page.get_by_label("Variable name").fill("sport")
    page.get_by_label("Default value").fill("chess")
    page.get_by_label("Avatar").click()
    page.locator("[type=file]").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": PIXEL})
    expect(page.locator(".avatar img")).to_be_visible()
    page.reload()
    expect(page.locator(".preview p")).to_have_text("Coach me. Sport: chess")
    button(page, "Save").click()
    expect(heading(page)).to_have_text("Coach")

    page.get_by_label("Author").fill("Mine")
    clean.send("PUT", "assistants", **clean.get("/api/assistants")[0] | {"author": "Theirs"})
    button(page, "Save").click()
    button(page, "Save mine anyway").click()
    expect(page.get_by_text("Unsaved changes")).to_have_count(0)
    with page.expect_download() as download:
        pick(button(page, "Actions for Coach"), "Export to a file")
    assert json.loads(download.value.path().read_bytes())["author"] == "Mine"
    page.get_by_role("link", name="Assistants").click()
    button(page, "Import").click()
    page.locator("[type=file]").set_input_files(download.value.path())
    expect(page.get_by_role("link", name="Chat with Coach")).to_have_count(2)

    page.get_by_role("link", name="Chat with Coach").first.click()
    page.get_by_label("sport").fill("rowing")
    say(page, "Hi")
    assert script.prompt[0] == ("system", "Coach me. Sport: rowing")
    pick(button(page, "Assistant: Coach"), "Sayso")
    pick(page.get_by_role("button", name="Model:"), "other (Ollama)")
    say(page, "Again")
    assert (script.requests[-1]["model"], script.prompt[0][1]) == ("other", "You are Sayso, a helpful assistant.")

    go(page, clean, "/gallery")
    page.get_by_role("searchbox").fill("espanol")
    button(page, "Use Tutor de idiomas").click()
    page.get_by_label("Nivel").select_option("Avanzado")
    say(page, "Hola")
    assert "nivel avanzado" in script.prompt[0][1]


def test_a_temporary_chat_leaves_nothing_in_the_browser(visit, puppet):
    page = visit(puppet)
    button(page, "Temporary chat").click()
    expect(page.get_by_text("Nothing in this chat is saved")).to_be_visible()
    say(page, "Zebra")
    box(page).fill("Zebra draft")
    expect(page.get_by_text("Not saved")).to_be_visible()
    assert "Zebra" not in page.evaluate("JSON.stringify([localStorage, sessionStorage, document.title])")
    expect(page.get_by_role("complementary")).not_to_contain_text("Zebra")


def test_settings_apply_at_once_and_shortcuts_can_be_rebound(visit, puppet, script):
    page = visit(puppet)
    go(page, puppet, "/settings/look")
    page.get_by_label("Theme").select_option("Dark")
    page.get_by_label("Text size").select_option("20")
    expect(page.locator("html")).to_have_css("background-color", "rgb(23, 25, 24)")
    expect(page.locator("html")).to_have_css("font-size", "20px")
    page.get_by_role("main").get_by_role("link", name="Chats").click()
    page.get_by_label("Standing instructions").fill("Call me Captain.")
    page.get_by_role("link", name="Keyboard").click()
    page.get_by_label("Send with").select_option("Mod+Enter")
    page.get_by_label("New chat").click()
    page.keyboard.press("Control+k")
    expect(page.get_by_text("“Command palette” had these keys")).to_be_visible()
    page.keyboard.press("Control+k")
    expect(box(page)).to_be_focused()
    page.keyboard.type("One\nTwo")
    page.keyboard.press("Control+Enter")
    shows(page, "One\nTwo", "Hello there.")
    assert script.prompt[0][1].endswith("Call me Captain.")
    page.keyboard.press("Control+,")
    button(page, "Restore defaults").click()
    expect(page.locator("html")).to_have_css("font-size", "16px")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_every_screen_is_accessible_and_fits(clean, visit, script, scheme, width):
    clean.set(talk_by="call")
    interviewer = next(entry for entry in clean.get("/api/gallery") if entry["name"] == "Job interviewer")
    assistant = clean.assistant(**interviewer)["id"]
    work = clean.workspace(home="# Notes\nSome.", variables={"a": "b"}, default_assistant_id=assistant)["id"]
    script.reply, script.thinking = RICH, "Hm."
    clean.send("POST", "chats", id="rich", workspace_id=work)
    clean.send("POST", f"chats/rich/messages/{clean.talk('rich', 'Plan')[1]['id']}/regenerate")
    clean.talk("binned", "Old")
    clean.send("DELETE", "chats/binned")
    screens = {
        "/new": ".empty",
        f"/new?assistant={assistant}": ".empty .card",
        "/chat/rich": ".codeblock img",
        "/chat/rich/map": ".node",
        f"/workspaces/{work}": ".markdown",
        f"/workspaces/{work}/edit": ".pair",
        "/assistants": ".cards",
        f"/assistants/{assistant}": ".preview p:not(:empty)",
        "/gallery": ".card",
        "/search?q=plan": "mark",
        "/bin": ".rows li",
        "/settings/providers": ".group .row a",
        "/providers/new/openai": ".field",
        "/setup": ".setup li",
        "/nowhere": ".nothing",
        **{f"/settings/{section}": ".field" for section in ("voice", "chats", "models", "look", "keys")},
    }
    page = visit(clean)
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    found = {}
    for path, ready in screens.items():
        go(page, clean, path)
        expect(page.locator(ready).first).to_be_visible()
        spills = page.evaluate(
            "[...document.querySelectorAll('html, .scroller')].some(e => e.scrollWidth > e.clientWidth)"
        )
        found[path] = barriers(page) + ["too wide"] * spills
    page.keyboard.press("Control+k")
    expect(page.get_by_role("option", name=re.compile("Plan"))).to_be_visible()
    found["palette"] = barriers(page)
    assert {path: faults for path, faults in found.items() if faults} == {}
