const LOBES = 8;

const sinc = (x: number) => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));

/**
 * A streaming Lanczos resampler. The audio context runs at the device's own rate: forcing another breaks
 * capture in Firefox, and echo cancelling elsewhere.
 */
export class Resampler {
  private readonly step: number;
  private readonly cutoff: number;
  private readonly reach: number;
  private held: number[];
  private position: number;

  constructor(fromRate: number, toRate: number) {
    this.step = fromRate / toRate;
    this.cutoff = 0.9 * Math.min(1, 1 / this.step);
    this.reach = Math.ceil(LOBES / this.cutoff);
    this.held = new Array(this.reach).fill(0);
    this.position = this.reach;
  }

  process(input: Iterable<number>): number[] {
    const { held, reach, cutoff } = this;
    for (const sample of input) held.push(sample);
    const output: number[] = [];
    for (; this.position + reach < held.length; this.position += this.step) {
      let sum = 0;
      for (let i = Math.ceil(this.position - reach); i <= this.position + reach; i++) {
        const x = (i - this.position) * cutoff;
        if (Math.abs(x) < LOBES) sum += (held[i] ?? 0) * sinc(x) * sinc(x / LOBES);
      }
      output.push(sum * cutoff);
    }
    const used = Math.floor(this.position - reach);
    this.held = held.slice(used);
    this.position -= used;
    return output;
  }
}
