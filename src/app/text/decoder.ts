import { StringDecoder } from 'node:string_decoder';
import { InputError } from '../../core/model/input-error';
import { encodingOf } from '../../core/util/encoding';

/** Enough to tell binary data, whatever the size of the chunks. */
const SAMPLE_LENGTH = 4096;
/** Logs hold the odd control byte. Compressed or compiled data is a tenth of them. */
const BINARY_SHARE = 0.03;

/** Turns chunks of bytes into text, and refuses binary data. */
export class ByteDecoder {
  private decoder?: Pick<StringDecoder, 'write' | 'end'>;
  private sample: Buffer = Buffer.alloc(0);

  /** `name` is for the error. */
  constructor(private readonly name: string) {}

  push(bytes: Uint8Array): string {
    if (this.decoder) return this.decoder.write(bytes);
    this.sample = Buffer.concat([this.sample, bytes]);
    return this.sample.length < SAMPLE_LENGTH ? '' : this.start();
  }

  end(): string {
    return (this.decoder ? '' : this.start()) + this.decoder?.end();
  }

  private start(): string {
    const { sample, name } = this;
    if (sample[0] === 0x1f && sample[1] === 0x8b)
      throw new InputError(`${name} is gzipped; unpack it, or give it a name that ends in .gz`);
    this.decoder = decoderFor(encodingOf(sample));
    const text = this.decoder.write(sample).replace(/^\ufeff/, '');
    refuseBinary(name, text);
    return text;
  }
}

/** A streaming TextDecoder gives strings of two bytes a character, which slow all that follows. */
function decoderFor(encoding: string): Pick<StringDecoder, 'write' | 'end'> {
  if (encoding === 'utf-8') return new StringDecoder();
  const decoder = new TextDecoder(encoding);
  return { write: (bytes: Uint8Array) => decoder.decode(bytes, { stream: true }), end: () => decoder.decode() };
}

/** A log that was truncated under its writer starts with a run of zeros, which proves nothing by itself. */
export function refuseBinary(name: string, text: string): void {
  const sample = text.slice(0, SAMPLE_LENGTH);
  // oxlint-disable-next-line no-control-regex
  const controls = sample.match(/\0+|[\x01-\x06\x0e-\x1a\x1c-\x1f]/g)?.length ?? 0;
  if (controls > 2 && controls > sample.replaceAll('\0', '').length * BINARY_SHARE)
    throw new InputError(`${name} is binary data, not text`);
}
