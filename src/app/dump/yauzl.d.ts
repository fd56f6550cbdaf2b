// yauzl has no types of its own, and the published ones lack its promise API.
declare module 'yauzl' {
  interface Entry {
    fileName: string;
  }
  interface ZipFile {
    eachEntry(): AsyncIterable<Entry>;
    openReadStreamPromise(entry: Entry): Promise<AsyncIterable<Uint8Array>>;
  }
  export function openPromise(path: string): Promise<ZipFile>;
}
