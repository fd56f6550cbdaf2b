/** Clients that all connect at once hold each other up. Each waits for its turn, and ends it with the function given. */
export function turns(): () => Promise<() => void> {
  let last = Promise.resolve();
  return () =>
    new Promise((begin) => {
      last = last.then(() => new Promise((end) => begin(end)));
    });
}
