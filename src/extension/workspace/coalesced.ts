/** One run at a time. What is asked for during a run becomes one more run after it. */
export function coalesced(run: () => Promise<void>, onError: (error: unknown) => void): () => void {
  let [isRunning, isDue] = [false, false];
  const drain = async (): Promise<void> => {
    isRunning = true;
    while (isDue) {
      isDue = false;
      await run().catch(onError);
    }
    isRunning = false;
  };
  return () => {
    isDue = true;
    if (!isRunning) void drain();
  };
}
