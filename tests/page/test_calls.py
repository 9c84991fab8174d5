import re

import pytest
from playwright.sync_api import expect

from tests.support import REAL_TIME, eventually, free_port, serving

pytestmark = REAL_TIME
QUESTION = "What is the capital of France?"
LONG = "Paris is the capital of France, and it lies on the river Seine. People have lived there for many years. " * 3
RELEASED = """seen.tracks.every((track) => track.readyState === "ended") && seen.urls.size === 0
    && seen.contexts.length > 0 && seen.contexts.every((context) => context.state === "closed")
    && seen.sockets.every((socket) => socket.readyState === WebSocket.CLOSED)"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def state(page):
    return page.get_by_role("region", name="Call").get_by_role("status")


def wait_for(page, condition):
    eventually(lambda: page.evaluate(condition), 30)


def test_a_call_on_the_real_models_then_typing_then_a_restart(visit, starter, home):
    port = free_port()
    with serving(home, port=port) as server:
        page = visit(server.choose_starter(), 2, QUESTION, 30)
        eventually(lambda: set(server.states().values()) == {"ready"})
        press(page, "Call")
        expect(state(page)).to_have_text("Listening")
        wait_for(page, "document.querySelector('.orb').style.getPropertyValue('--level') > 0.4")
        expect(page.get_by_role("article", name="You")).to_contain_text(re.compile("capital of France", re.I))
        wait_for(page, "seen.sounds.some((sound) => sound.peak > 0.05)")
        expect(page.get_by_text("Answered in")).to_be_visible()
        press(page, "Mute")
        assert page.evaluate("seen.tracks.map((track) => [track.readyState, track.enabled])") == [["live", False]]
        press(page, "Hang up")
        wait_for(page, RELEASED)

        page.get_by_role("textbox").fill("Say goodbye in one word.")
        page.keyboard.press("Enter")
        expect(page.locator("article.assistant .markdown").nth(1)).not_to_be_empty()
        expect(page.get_by_role("textbox")).to_be_empty()
    expect(page.get_by_role("alert")).to_contain_text("not running")
    with serving(home, port=port):
        page.goto(server.address)
        page.get_by_role("link", name=re.compile("capital of France", re.I)).click()
        expect(page.get_by_role("article")).to_have_count(4)
        page.get_by_text("Answered in").click()
        expect(page.get_by_text("Recognising the words")).to_be_visible()


def test_speaking_over_the_reply_stops_it_and_dims_the_rest(visit, puppet, script):
    script.reply = LONG
    page = visit(puppet, 1.5, QUESTION, 3.5, "Please tell me about Spain instead.", 30)
    press(page, "Call")
    expect(page.locator(".caption")).to_contain_text("What")
    expect(state(page)).to_have_text("Speaking")
    expect(page.locator(".being-spoken")).to_be_visible()
    expect(page.get_by_role("article", name="You").nth(1)).to_contain_text("Spain")
    first = page.get_by_role("article", name="Sayso").first
    expect(first.locator(".unheard")).to_contain_text("many years")
    expect(first.locator(".unheard")).not_to_have_text(LONG)
    assert page.evaluate("seen.stops.length") > 0

    press(page, "Hang up")
    first.get_by_role("button", name="Play", exact=True).click()
    wait_for(page, "document.querySelector('audio').currentTime > 0.2")
    first.get_by_title("Playback speed").click()
    wait_for(page, "document.querySelector('audio').playbackRate === 1.25")
    with page.expect_download() as download:
        first.get_by_role("link", name="Download").click()
    assert download.value.path().stat().st_size > 5000


@pytest.mark.parametrize("rate", [8000, 16_000, 48_000])
def test_recording_for_review_at_any_device_rate(visit, puppet, rate):
    puppet.set(talk_by="review")
    chats = puppet.get("/api/chats")
    page = visit(puppet, 0.5, QUESTION, 30, init=f"window.deviceRate = {rate}")
    press(page, "Record")
    expect(page.locator(".caption")).to_contain_text("France")
    press(page, "Done")
    expect(page.get_by_role("textbox")).to_have_value(re.compile("capital of France"))
    wait_for(page, RELEASED)
    assert puppet.get("/api/chats") == chats


def test_a_recording_sent_at_once_with_the_voice_off(visit, puppet, script):
    puppet.set(talk_by="record", speak="never")
    page = visit(puppet, 0.5, QUESTION, 30)
    press(page, "Record")
    expect(page.locator(".caption")).to_contain_text("France")
    press(page, "Done")
    expect(page.get_by_role("article", name="Sayso")).to_contain_text(script.reply)
    wait_for(page, RELEASED)
    assert page.evaluate("seen.sounds") == []


def test_push_to_talk_with_the_space_bar(visit, puppet):
    puppet.set(talk_by="push_to_talk")
    page = visit(puppet, 2.5, QUESTION, 30)
    press(page, "Call")
    expect(state(page)).to_have_text("Hold to talk")
    page.keyboard.down("Space")
    expect(page.locator(".caption")).to_contain_text("France")
    page.wait_for_timeout(1000)
    expect(page.get_by_role("article")).to_have_count(0)
    page.keyboard.up("Space")
    expect(page.get_by_role("article")).to_have_count(2)


def test_typing_with_a_spoken_reply_and_reading_aloud(visit, puppet, script):
    page = visit(puppet)
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("I talk by").select_option("typing")
    page.get_by_label("Sayso speaks").select_option("always")
    eventually(lambda: puppet.get("/api/settings")["speak"] == "always")
    page.go_back()
    page.get_by_role("textbox").fill("Hello")
    press(page, "Send")
    wait_for(page, f"seen.sounds.length > 0 && {RELEASED}")
    page.evaluate("seen.sounds = []")
    press(page, "Read aloud")
    wait_for(page, f"seen.sounds.some((sound) => sound.peak > 0.05) && {RELEASED}")
    assert page.evaluate("seen.tracks") == []


def test_a_microphone_is_picked_by_name_and_a_dead_one_is_shown(visit, puppet):
    page = visit(puppet, 60)
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Microphone").select_option(label="Fake Audio Input 2")
    page.go_back()
    press(page, "Call")
    expect(state(page)).to_have_text("No sound from the microphone")
    assert page.evaluate("seen.tracks.at(-1).label") == "Fake Audio Input 2"
    page.evaluate("""() => {
        navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("", "NotFoundError"));
        seen.tracks.at(-1).dispatchEvent(new Event("ended"));
    }""")
    expect(page.get_by_role("alert")).to_contain_text("disconnected")
    wait_for(page, RELEASED)


NO_DEVICE = "navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', 'NotFoundError'))"


@pytest.mark.parametrize(("allow", "init", "cause"), [(False, "", "blocked"), (True, NO_DEVICE, "No microphone")])
def test_no_microphone_and_no_permission(visit, puppet, allow, init, cause):
    page = visit(puppet, 1, allow=allow, init=init)
    press(page, "Call")
    expect(page.get_by_role("alert")).to_contain_text(cause)
    wait_for(page, RELEASED)
