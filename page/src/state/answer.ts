// Keeping a table in step with the question that it answers.

import { useEffect, useState } from "preact/hooks";
import type { Asking, View } from "../answers";
import { online, Refusal, server } from "../server";

/** Keys that repeat, or come in a burst, start one run. */
const PAUSE = 25;
/** How often a run is asked how far it is. One that ends sooner shows no bar. */
const WATCH = 300;

export interface Answer {
  /** The last that came, which stays up while the next is made or fails. */
  view: View | null;
  /** What `view` answers. */
  asked: Asking | null;
  refusal: Refusal | null;
  /** Whether the present question has had its view or its refusal. */
  settled: boolean;
  /** From 0 to 1, once the work has taken a while. */
  progress: number | null;
}

interface Reply extends Pick<Answer, "view" | "asked" | "refusal"> {
  to: string;
}

/** Asks whenever `asking` changes, and cancels the run for the question before. */
export function useAnswer(lane: string, asking: Asking | null): Answer {
  const wanted = JSON.stringify(asking);
  const [reply, setReply] = useState<Reply>({ view: null, asked: null, refusal: null, to: "" });
  const [progress, setProgress] = useState<number | null>(null);
  const reachable = online.value;

  useEffect(() => {
    const asked = JSON.parse(wanted) as Asking | null;
    if (!asked || !reachable) return;
    const request = new AbortController();
    const watch = setInterval(async () => {
      const done = await server.progress(lane).catch(() => null);
      if (!request.signal.aborted) setProgress(done ?? 0);
    }, WATCH);
    const stop = (): void => {
      clearTimeout(start);
      clearInterval(watch);
      request.abort();
      setProgress(null);
    };
    const start = setTimeout(async () => {
      const news = await server.table(lane, asked, request.signal).then(
        (view) => ({ view, asked, refusal: null }),
        (error: unknown) => ({ refusal: Refusal.from(error) }),
      );
      if (request.signal.aborted) return;
      stop();
      setReply((last) => ({ ...last, ...news, to: wanted }));
    }, PAUSE);
    return stop;
  }, [lane, wanted, reachable]);

  // An old refusal holds still between keystrokes, but doesn't stay up through a long run.
  const refusal = progress === null ? reply.refusal : null;
  return { ...reply, refusal, settled: reply.to === wanted, progress };
}
