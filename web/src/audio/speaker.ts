import { chosenDevice, deviceChoices } from "./devices";
import { WIRE_RATE } from "./pcm";

// Enough for the audio thread to start a sound on time.
const START_DELAY_S = 0.01;

type Scheduled<Tag> = { source: AudioBufferSourceNode; start: number; end: number; tag: Tag };

/** Plays sounds back to back. Owns an audio context until `signal` aborts; make it during a click. */
export class Speaker<Tag> {
  readonly context = new AudioContext({ latencyHint: "interactive" });
  private readonly volume = new GainNode(this.context);
  private readonly analyser = new AnalyserNode(this.context, { fftSize: 512 });
  private queue: Scheduled<Tag>[] = [];

  constructor(signal: AbortSignal) {
    this.analyser.connect(this.volume).connect(this.context.destination);
    const context: AudioContext & { setSinkId?(id: string): Promise<void> } = this.context;
    // A speaker that has been unplugged leaves the default in place.
    const route = () => context.setSinkId?.(chosenDevice("audiooutput")).catch(() => {});
    if (chosenDevice("audiooutput")) route();
    deviceChoices.addEventListener("audiooutput", route, { signal });
    // Safari suspends the context when a device changes.
    context.onstatechange = () => !signal.aborted && context.state !== "running" && context.resume();
    context.resume();
    signal.addEventListener("abort", () => context.close());
  }

  play(samples: Float32Array<ArrayBuffer>, tag: Tag) {
    if (!samples.length) return;
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: WIRE_RATE });
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(this.context, { buffer });
    const start = Math.max(this.context.currentTime + START_DELAY_S, this.queue.at(-1)?.end ?? 0);
    source.connect(this.analyser);
    source.start(start);
    this.queue = this.queue.filter(({ end }) => end > this.heardTime);
    this.queue.push({ source, start, end: start + buffer.duration, tag });
  }

  drop() {
    for (const { source } of this.queue.splice(0)) source.stop();
  }

  setMuted(muted: boolean) {
    this.volume.gain.value = muted ? 0 : 1;
  }

  /** What is coming out of the loudspeaker at this moment. */
  get playing(): { tag: Tag; elapsedMs: number } | null {
    const now = this.heardTime;
    const sound = this.queue.find(({ start, end }) => start <= now && now < end);
    return sound ? { tag: sound.tag, elapsedMs: (now - sound.start) * 1000 } : null;
  }

  get remainingMs(): number {
    return Math.max(0, (this.queue.at(-1)?.end ?? 0) - this.heardTime) * 1000;
  }

  get level(): number {
    const samples = new Float32Array(this.analyser.fftSize);
    this.analyser.getFloatTimeDomainData(samples);
    return samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0);
  }

  private get heardTime(): number {
    return this.context.currentTime - (this.context.outputLatency || 0);
  }
}
