import { t } from "i18next";
import captureUrl from "./capture.worklet?worker&url";
import { askForMicrophone, deviceChoices, release } from "./devices";

/** Owns the microphone's track until `signal` aborts. */
export class Microphone {
  level = 0;
  /** Headsets go perfectly silent between words, but only a dead microphone has always been, or sends nothing. */
  lastAliveAt = performance.now();
  private hasSounded = false;
  private stream?: MediaStream;
  private source?: MediaStreamAudioSourceNode;
  private capture?: AudioWorkletNode;
  private muted = false;

  constructor(
    private readonly context: AudioContext,
    private readonly signal: AbortSignal,
    private readonly onLost: (error: Error) => void,
  ) {
    signal.addEventListener("abort", () => release(this.stream));
    deviceChoices.addEventListener("audioinput", () => this.connect().catch(onLost), { signal });
  }

  async open(onPacket: (pcm: Int16Array) => void) {
    await this.context.audioWorklet.addModule(captureUrl);
    this.capture = new AudioWorkletNode(this.context, "capture", { channelCount: 1, channelCountMode: "explicit" });
    this.capture.connect(this.context.destination); // it outputs nothing, but Safari runs only connected nodes
    this.capture.port.onmessage = ({ data }: MessageEvent<Int16Array>) => {
      this.level = data.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0) / 32768;
      this.hasSounded ||= this.level > 0;
      const flowing = this.stream?.getTracks().some((track) => !track.muted);
      if (this.muted || (this.hasSounded && flowing)) this.lastAliveAt = performance.now();
      if (!this.signal.aborted) onPacket(data);
    };
    await this.connect();
  }

  setMuted(muted: boolean) {
    this.muted = muted;
    for (const track of this.stream?.getTracks() ?? []) track.enabled = !muted;
  }

  private async connect() {
    const stream = await askForMicrophone();
    if (this.signal.aborted || !this.capture) return release(stream); // hung up while the browser was asking
    release(this.stream);
    this.source?.disconnect();
    this.stream = stream;
    this.hasSounded = false;
    this.lastAliveAt = performance.now();
    this.setMuted(this.muted);
    this.source = this.context.createMediaStreamSource(stream);
    this.source.connect(this.capture);
    for (const track of stream.getTracks())
      track.onended = () => this.connect().catch(() => this.onLost(new Error(t("microphone.unplugged"))));
  }
}
