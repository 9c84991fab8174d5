import re

from playwright.sync_api import expect

from tests.page.steps import RICH, box, button, go, paste, pick, say, shows
from tests.support import eventually


def test_forking_stepping_editing_deleting_and_the_map(visit, puppet, script):
    page = visit(puppet)
    question, answer = page.get_by_role("article").first, page.get_by_role("article").nth(1)
    script.reply = "A1"
    say(page, "Q1")
    script.reply = "B1"
    pick(button(answer, "More"), "Regenerate with", "other (Ollama)")
    shows(page, "Q1", "B1")
    expect(answer).to_contain_text("2 / 2")
    assert script.requests[-1]["model"] == "other"
    button(answer, "Previous version").click()
    shows(page, "Q1", "A1")

    button(question, "Edit").click()
    page.get_by_label("Edited text").fill("Q2")
    page.reload()
    button(question, "Send").click()
    shows(page, "Q2", "B1")
    page.keyboard.press("Control+ArrowLeft")
    shows(page, "Q1", "A1")

    pick(button(answer, "More"), "Edit in place")
    expect(page.get_by_label("Edited text")).to_be_focused()
    page.keyboard.type(" mended\n")
    shows(page, "Q1", "A1 mended")
    pick(button(question, "More"), "Delete from here on")
    shows(page, "Q2", "B1")
    button(page, "Undo").click()
    shows(page, "Q1", "A1 mended")

    page.get_by_role("link", name="Map of this chat").click()
    expect(page.locator(".node span")).to_have_text(["Q1", "A1 mended", "B1", "Q2", "B1"])
    page.locator(".node").nth(2).click()
    shows(page, "Q1", "B1")


def test_a_rich_reply_is_rendered_and_can_be_copied_quoted_and_read_as_source(visit, puppet, script):
    script.reply, script.thinking = RICH + "\n\n" + "More words. " * 100, "Let me think."
    page = visit(puppet)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.set_viewport_size({"width": 1600, "height": 1400})
    say(page, "Plan")
    reply = page.get_by_role("article", name="Sayso")
    expect(reply.locator(".katex annotation")).to_have_text(["E = mc^2", r"\sum_{k=1}^n \vec k = \sqrt{\frac{n}{2}}"])
    expect(reply).to_contain_text("It costs $1.50 to $2.00")
    expect(reply.locator(".hljs-keyword").first).to_have_text("def")
    assert reply.get_by_role("img", name="Diagram").evaluate("image => image.decode().then(() => image.width)") > 50
    expect(reply.get_by_role("list", name="Outline").get_by_role("button")).to_have_text(
        ["A plan", "The sum", "The code"]
    )
    expect(reply.get_by_text("Let me think.")).to_be_hidden()
    puppet.set(reasoning_open=True, fold_code_lines=1)
    expect(reply.get_by_text("Let me think.")).to_be_visible()
    expect(reply.locator("pre")).not_to_contain_text("return")
    button(reply, "Copy the code").first.click()
    assert page.evaluate("navigator.clipboard.readText()").endswith('or "none"')
    reply.get_by_role("cell", name="Tea").select_text()
    button(page, "Quote").click()
    expect(box(page)).to_have_value("> Tea\n\n")
    pick(button(reply, "More"), "View source")
    expect(reply).to_contain_text("```mermaid")
    pick(page.get_by_role("main").get_by_role("button", name="Actions for"), "Copy as Markdown")
    expect(page.get_by_text("Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").startswith(
        "# Plan\n\n## You\n\nPlan\n\n## Assistant\n\n# A plan"
    )


def test_scrolling_follows_only_at_the_end_and_continue_and_retry_work(visit, puppet, script):
    script.reply, script.delay_s = "\n\n".join(f"line{number}" for number in range(3000)), 0.02
    page = visit(puppet)
    box(page).fill("Count")
    page.keyboard.press("Enter")
    scroller = page.locator(".transcript .scroller")

    def grows():
        height = scroller.evaluate("view => view.scrollHeight")
        eventually(lambda: scroller.evaluate("view => view.scrollHeight") > height + 800)

    grows()
    expect(page.locator(".tail")).to_be_in_viewport()
    scroller.hover()
    page.mouse.wheel(0, -400)
    expect(button(page, "Go to the end")).to_be_visible()
    grows()
    expect(page.locator(".tail")).not_to_be_in_viewport()
    button(page, "Go to the end").click()
    grows()
    expect(page.locator(".tail")).to_be_in_viewport()

    button(page, "Stop").click()
    script.reply = " Finished."
    button(page, "Continue").click()
    expect(page.get_by_role("article", name="Sayso")).to_contain_text(re.compile(r"line\d+ Finished."))
    script.failures = 9
    button(page, "Regenerate").click()
    expect(page.get_by_role("alert")).to_contain_text("out of memory")
    script.failures = 0
    button(page, "Retry").click()
    shows(page, "Count", "Finished.")
    button(page, "Previous version").click()
    expect(page.get_by_role("article", name="Sayso")).to_contain_text("line20")


def test_drafts_pastes_and_input_methods(visit, puppet, script):
    page = visit(puppet)
    box(page).fill("你好")
    box(page).dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    paste(page, "a line\n" * 20_000)
    page.reload()
    expect(box(page)).to_have_value("你好")
    expect(button(page, "Pasted text, 20,000 lines")).to_be_visible()
    assert script.requests == []
    paste(page, "x = 1\ny = 2", **{"vscode-editor-data": '{"mode":"python"}'})
    expect(box(page)).to_have_value(re.compile("```python\nx = 1\ny = 2\n```"))
    say(page, "Sum it up")
    assert script.prompt[-1] == ("user", "a line\n" * 20_000 + "\n\nSum it up")
    page.reload()
    expect(page.get_by_role("article", name="You")).to_contain_text("20,000 lines")
    expect(box(page)).to_have_value("")
    expect(button(page, "Remove the pasted text")).to_have_count(0)


def test_two_tabs_stay_in_step_and_neither_loses_an_edit(visit, puppet, script):
    one = visit(puppet)
    say(one, "Hi")
    two = one.context.new_page()
    two.goto(one.url)
    script.reply = "Again."
    button(two, "Regenerate").click()
    shows(one, "Hi", "Again.")
    box(one).fill("Half a thought")
    expect(box(two)).to_have_value("Half a thought")
    pick(button(one.get_by_role("article").last, "More"), "Edit in place")
    one.get_by_label("Edited text").fill("Mine")
    chat = one.url.rpartition("/")[2]
    puppet.send("PATCH", f"chats/{chat}/messages/{puppet.messages(chat)[1]['id']}", text="Theirs")
    button(one, "Save").click()
    expect(one.get_by_role("alert")).to_contain_text("changed elsewhere")
    button(one, "Save mine anyway").click()
    shows(two, "Hi", "Mine")


def test_the_ring_and_the_mark_follow_the_window(visit, puppet, script, chat):
    puppet.set(window=512)
    page = visit(puppet)
    for words, level in ((5, "green"), (280, "yellow"), (430, "red")):
        script.reply = "w " * words
        say(page, "Go")
        expect(page.locator(".ring")).to_have_attribute("data-level", level)
        page.get_by_role("link", name="New chat").click()
        expect(page.get_by_role("article")).to_have_count(0)
    script.reply = "Fine."
    for number in range(5):
        puppet.talk(chat, f"Passage {number} " + "word " * 80)
    go(page, puppet, f"/chat/{chat}")
    expect(page.locator(".memory-mark + article")).to_contain_text(script.prompt[1][1])
    page.locator(".ring").click()
    expect(page.get_by_role("dialog")).to_contain_text("512")


def test_a_hit_opens_its_branch_at_that_message(visit, puppet, script, chat):
    for number in range(30):
        messages = puppet.talk(chat, f"Needle{chat} café" if number == 3 else f"Question {number}")
    puppet.talk(chat, "Elsewhere", instead_of=messages[2]["id"])
    page = visit(puppet)
    expect(box(page)).to_be_visible()
    page.keyboard.press("Control+k")
    page.keyboard.type(f"cafe {chat}")
    expect(page.get_by_role("option").first.locator("mark")).to_have_text([chat, "café"])
    page.keyboard.press("Enter")
    expect(page.get_by_role("article").filter(has_text="Needle")).to_be_in_viewport()
    expect(page.get_by_text("Question 29")).not_to_be_in_viewport()


def test_a_chat_opens_at_its_end_or_where_it_was_left_and_a_version_at_its_fork(visit, puppet, script, chat):
    script.reply = "\n\n".join(["A paragraph."] * 20)
    first = [puppet.talk(chat, f"Question {number}") for number in range(8)][-1][1]
    page = visit(puppet)
    go(page, puppet, f"/chat/{chat}")
    expect(page.get_by_role("article").last.locator("footer")).to_be_in_viewport()
    page.keyboard.press("Shift+ArrowUp")
    expect(page.locator(".transcript").get_by_text("Question 0")).to_be_in_viewport()
    page.wait_for_timeout(400)
    page.get_by_role("link", name="Settings").click()
    page.go_back()
    expect(page.locator(".transcript").get_by_text("Question 0")).to_be_in_viewport()

    script.reply = "Short."
    go(page, puppet, f"/chat/{chat}?message={first['id']}")
    button(page.get_by_role("article").nth(1), "Regenerate").click()
    shows(page, "Question 0", "Short.")
    page.reload()
    shows(page, "Question 0", "Short.")
    button(page, "Previous version").click()
    expect(page.get_by_text("1 / 2")).to_be_visible()
    expect(page.locator(".transcript").get_by_text("Question 0")).to_be_in_viewport()
    expect(button(page, "Previous version")).to_be_focused()


def test_no_draft_or_edit_slips_away(visit, puppet, script):
    page = visit(puppet)
    box(page).fill("Half a thought")
    for _ in range(2):
        button(page, "Temporary chat").click()
        expect(box(page)).to_have_value("Half a thought")
    later = page.context.new_page()
    go(later, puppet, "/")
    expect(box(later)).to_have_value("Half a thought")
    later.close()
    say(page, "Hi")
    pick(button(page.get_by_role("article").last, "More"), "Edit in place")
    page.get_by_label("Edited text").fill("Mine")
    page.keyboard.press("Control+Alt+r")
    button(page, "Show it").click()
    expect(page.get_by_label("Edited text")).to_have_value("Mine")


def test_an_assistant_that_does_not_stream_shows_its_reply_whole(visit, puppet, script):
    script.reply, script.delay_s = "word " * 30 + "end", 0.03
    page = visit(puppet)
    go(page, puppet, f"/new?assistant={puppet.assistant(stream=False)['id']}")
    box(page).fill("Go")
    page.keyboard.press("Enter")
    assert page.locator(".markdown p").text_content().endswith("end")
