import { toPcm, WIRE_RATE } from "./pcm";
import { Resampler } from "./resampler";

const PACKET = WIRE_RATE / 100;

class Capture extends AudioWorkletProcessor {
  private readonly resampler = new Resampler(sampleRate, WIRE_RATE);
  private readonly ready: number[] = [];

  process(inputs: Float32Array[][]): boolean {
    this.ready.push(...this.resampler.process(inputs[0]?.[0] ?? []));
    while (this.ready.length >= PACKET) this.port.postMessage(toPcm(this.ready.splice(0, PACKET)));
    return true;
  }
}

registerProcessor("capture", Capture);
