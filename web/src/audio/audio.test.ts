import { expect, test } from "vitest";
import { fromBase64, fromPcm, toBase64, toPcm, WIRE_RATE } from "./pcm";
import { Resampler } from "./resampler";

const tone = (hz: number, rate: number) =>
  Array.from({ length: rate }, (_, i) => Math.sin((2 * Math.PI * hz * i) / rate));

function resample(input: number[], rate: number) {
  const resampler = new Resampler(rate, WIRE_RATE);
  const output: number[] = [];
  for (let at = 0; at < input.length; at += 128) output.push(...resampler.process(input.slice(at, at + 128)));
  return output;
}

test.each([8000, 16000, 24000, 44100, 48000, 96000])("a tone at %i Hz keeps its pitch, length and level", (rate) => {
  const output = resample(tone(1000, rate), rate);
  const wanted = tone(1000, WIRE_RATE);
  expect(WIRE_RATE - output.length).toBeLessThan(40);
  expect(Math.max(...output.map((sample, i) => Math.abs(sample - (wanted[i] ?? 0))).slice(50))).toBeLessThan(0.01);
});

test("sound above the new range is removed, not folded down", () => {
  expect(Math.max(...resample(tone(18000, 48000), 48000).slice(50))).toBeLessThan(0.01);
});

test("samples survive the wire, and overloud ones clip", () => {
  const back = fromPcm(fromBase64(toBase64(toPcm([0, 0.5, -0.5, 7]))));
  expect(Array.from(back, (sample) => Number(sample.toFixed(3)))).toEqual([0, 0.5, -0.5, 1]);
});
