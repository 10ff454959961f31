// Whether each goal of the design is met.

import type { JSX } from "preact";
import type { Shown } from "../answers";
import type { Answer } from "../state/answer";
import { Refused } from "../widgets/notice";
import { Awaited } from "./result";

export function Goals({ answer, quiet }: { answer: Answer; quiet: boolean }): JSX.Element {
  const { view, refusal } = answer;
  const goal = (line: Shown[]): JSX.Element => {
    const text = (column: string): string =>
      line[view?.headers.findIndex(({ id }) => id === column) ?? 0]?.text ?? "";
    const met = text("met") === "true";
    const [lowest, highest] = [text("lowest"), text("highest")];
    return (
      <li key={text("goal")} class={met ? "goal met" : "goal missed"}>
        <strong>{met ? "Met" : "Missed"}</strong> {text("goal")}{" "}
        <small>
          is {lowest === highest ? lowest : `${lowest} to ${highest}`}; wanted {text("from")} to{" "}
          {text("to")}
        </small>
      </li>
    );
  };
  if (refusal && !quiet) {
    const message = `the goals can't be judged: ${refusal.message}`;
    return <Refused refusal={{ message, help: refusal.help }} />;
  }
  return (
    <Awaited answer={answer}>
      <ul class="goals" aria-label="Goals" aria-live="polite">
        {view?.lines.map(goal)}
        {view && view.total > view.lines.length && <li>The table of goals has the rest.</li>}
      </ul>
    </Awaited>
  );
}
