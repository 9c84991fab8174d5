"""A real Chromium whose microphone plays a file, with a record of what the page opens and closes."""

import shutil
from pathlib import Path

from playwright.sync_api import Browser, Playwright

WATCH = """
window.seen = { tracks: [], contexts: [], urls: new Set(), sounds: [], stops: [], sockets: [], violations: [] };
const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = async (wish) => {
  const stream = await ask(wish);
  seen.tracks.push(...stream.getTracks());
  seen.microphoneAt = performance.now();
  return stream;
};
window.AudioContext = class extends AudioContext {
  constructor(options) { super({ ...options, sampleRate: window.deviceRate }); seen.contexts.push(this); }
};
window.WebSocket = class extends WebSocket {
  constructor(url) { super(url); if (url.includes("realtime")) seen.sockets.push(this); }
};
const { createObjectURL, revokeObjectURL } = URL;
URL.createObjectURL = (blob) => { const url = createObjectURL(blob); seen.urls.add(url); return url; };
URL.revokeObjectURL = (url) => { seen.urls.delete(url); revokeObjectURL(url); };
const { start, stop } = AudioBufferSourceNode.prototype;
AudioBufferSourceNode.prototype.start = function (when) {
  const peak = this.buffer.getChannelData(0).reduce((a, b) => Math.max(a, b), 0);
  seen.sounds.push({ at: performance.now() + 1000 * (when - this.context.currentTime), peak });
  start.call(this, when);
};
AudioBufferSourceNode.prototype.stop = function () { seen.stops.push(performance.now()); stop.call(this); };
document.addEventListener("securitypolicyviolation", (event) => seen.violations.push(event.violatedDirective));
"""


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def launch(playwright: Playwright, recording: Path | None, allow: bool = True) -> Browser:
    flags = ["--disable-quic", "--use-fake-ui-for-media-stream" + ("" if allow else "=deny")]
    if recording:
        flags += ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={recording}%noloop"]
    return playwright.chromium.launch(executable_path=find_chromium(), args=flags)
