/** A report reads every skill, so it is not asked for more often than this. */
const PAUSE_MS = 500;

/** Runs `refresh` after every call, though never twice at once, and with a pause in between. */
export function refresher(refresh: () => Promise<void>): () => void {
  let isStale = false;
  let isRunning = false;
  const run = async (): Promise<void> => {
    isRunning = true;
    try {
      while (isStale) {
        isStale = false;
        await refresh();
        await new Promise((resolve): unknown => setTimeout(resolve, PAUSE_MS));
      }
    } finally {
      isRunning = false;
    }
  };
  return (): void => {
    isStale = true;
    if (!isRunning) {
      void run();
    }
  };
}
