// Looking again at what may change on disk.

import { useEffect } from "preact/hooks";

/** Calls `look` now, when the tab comes to the front, and every so often while it is there. */
export function usePolling(look: () => Promise<void>, millis: number): void {
  useEffect(() => {
    let looking = false;
    const poll = async (): Promise<void> => {
      if (looking || document.hidden) return;
      looking = true;
      // A server that is gone has a notice of its own, and the next look may find it back.
      await look().catch(() => {});
      looking = false;
    };
    void poll();
    const timer = setInterval(poll, millis);
    document.addEventListener("visibilitychange", poll);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", poll);
    };
  }, [look, millis]);
}
