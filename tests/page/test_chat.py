from http.server import BaseHTTPRequestHandler

from playwright.sync_api import expect

from tests.support import local_http, serving


def test_a_refused_preset_offers_the_starter_in_one_click(visit, starter, home, tmp_path):
    class Refuse(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(403)

    (models := tmp_path / "models").mkdir()
    for name in ("smollm2-135m", "whisper-base", "en_US-ljspeech-medium"):
        (models / name).symlink_to(starter / name, target_is_directory=True)
    with local_http(Refuse) as hub, serving(home, HF_ENDPOINT=hub, SAYSO_MODELS=str(models)) as server:
        page = visit(server)
        expect(page.get_by_text("Qwen3")).to_be_visible()
        page.get_by_role("button", name="Download").click()
        expect(page.get_by_role("alert")).to_contain_text("refused")
        page.get_by_role("button", name="Use the starter models").click()
        expect(page.get_by_role("button", name="Call")).to_be_visible()


def test_text_from_the_model_stays_text(visit, puppet, script):
    script.reply = (
        '**Bold** <img src=x onerror="window.ran=1"> <script>window.ran=1</script> '
        "[click](javascript:window.ran=1) ![pixel](https://tracker.example/p.png)"
    )
    page = visit(puppet)
    page.get_by_role("textbox").fill("<i>Hi</i>")
    page.keyboard.press("Enter")
    reply = page.get_by_role("article", name="Sayso")
    expect(reply.get_by_role("link")).to_have_text(["pixel"])
    expect(reply.locator("strong")).to_have_text("Bold")
    expect(reply).to_contain_text("<script>")
    expect(page.get_by_role("article", name="You").locator(".bubble")).to_have_text("<i>Hi</i>")
    assert page.evaluate("window.ran") is None


def test_a_reply_outlives_a_reload_and_can_be_stopped(visit, puppet, script):
    script.reply, script.delay_s = " ".join(f"w{number}" for number in range(2000)), 0.03
    page = visit(puppet)
    page.get_by_role("textbox").fill("Count")
    page.keyboard.press("Enter")
    expect(page.get_by_role("article", name="Sayso")).to_contain_text("w0 w1")
    page.reload()
    expect(page.get_by_role("article", name="Sayso")).to_contain_text(script.reply[:300])
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("Stopped")).to_be_visible()


def test_a_message_that_cannot_be_sent_stays_in_the_box(visit, script, home):
    with serving(home, "--model", "ollama/scripted", OLLAMA_HOST=script.address) as server:
        page = visit(server.choose_starter())
        page.get_by_role("textbox").fill("Do not lose me")
    page.keyboard.press("Enter")
    expect(page.locator(".notice")).to_contain_text("not running")
    expect(page.get_by_role("textbox")).to_have_value("Do not lose me")
