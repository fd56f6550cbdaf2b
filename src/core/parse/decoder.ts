import { InputError } from '../model/input-error';

/** Enough to tell an encoding, whatever the size of the chunks. */
const SAMPLE_BYTES = 4096;
/** Logs hold the odd control byte. Compressed or compiled data is a tenth of them. */
const BINARY_SHARE = 0.03;

/** Turns bytes into text: UTF-8, or UTF-16 in either order, with or without a mark. Refuses binary data. */
export class ByteDecoder {
  private decoder?: InstanceType<typeof TextDecoder>;
  /** The sample so far, and later a character that a chunk has cut in two. */
  private held: Uint8Array = new Uint8Array();

  /** `name` is for the error. */
  constructor(private readonly name: string) {}

  push(bytes: Uint8Array): string {
    this.held = joined(this.held, bytes);
    if (this.decoder) return this.take(this.decoder);
    return this.held.length < SAMPLE_BYTES ? '' : this.start();
  }

  end(): string {
    return (this.decoder ? '' : this.start()) + this.decoder?.decode(this.held);
  }

  /** A streaming decoder is slower, and gives strings of two bytes a character, which slow all that follows. */
  private take(decoder: InstanceType<typeof TextDecoder>): string {
    const { held } = this;
    const stream = decoder.encoding !== 'utf-8';
    const lead = stream ? -1 : held.subarray(-3).findLastIndex((byte) => byte >= 0xc0);
    const end = lead < 0 ? held.length : Math.max(0, held.length - 3) + lead;
    this.held = Uint8Array.from(held.subarray(end));
    return decoder.decode(held.subarray(0, end), { stream });
  }

  private start(): string {
    const sample = this.held.subarray(0, SAMPLE_BYTES);
    const encoding = encodingOf(sample);
    if (sample[0] === 0x1f && sample[1] === 0x8b)
      throw new InputError(`${this.name} is gzipped; unpack it, or give it a name that ends in .gz`);
    if (isBinary(new TextDecoder(encoding).decode(sample)))
      throw new InputError(`${this.name} is binary data, not text`);
    this.decoder = new TextDecoder(encoding, { ignoreBOM: true });
    return this.take(this.decoder).replace(/^\ufeff/, '');
  }
}

function joined(first: Uint8Array, second: Uint8Array): Uint8Array {
  if (first.length === 0) return second;
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

function encodingOf(sample: Uint8Array): string {
  if (sample[0] === 0xff && sample[1] === 0xfe) return 'utf-16le';
  if (sample[0] === 0xfe && sample[1] === 0xff) return 'utf-16be';
  const zeros = (parity: number): number =>
    sample.filter((byte, index) => byte === 0 && index % 2 === parity).length / (sample.length / 2);
  if (zeros(1) > 0.6 && zeros(0) < 0.1) return 'utf-16le';
  return zeros(0) > 0.6 && zeros(1) < 0.1 ? 'utf-16be' : 'utf-8';
}

/** A log that was truncated under its writer starts with a run of zeros, which proves nothing by itself. */
function isBinary(sample: string): boolean {
  // oxlint-disable-next-line no-control-regex
  const controls = sample.match(/\0+|[\x01-\x06\x0e-\x1a\x1c-\x1f]/g)?.length ?? 0;
  return controls > 2 && controls > sample.replaceAll('\0', '').length * BINARY_SHARE;
}
