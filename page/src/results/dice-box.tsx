// The odds of any dice expressions, as `dicewright dist` gives them.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Asking, Lens } from "../answers";
import { useAnswer } from "../state/answer";
import { useKept } from "../state/kept";
import { Button } from "../widgets/button";
import { Refused } from "../widgets/notice";
import { Grid } from "./grid";
import { Awaited, numbers, Result } from "./result";

const EXAMPLES = [
  ["3d6", "three dice, added"],
  ["4d6kh3", "keep the highest three"],
  ["1d20A+5", "with advantage"],
  ["2d6!", "sixes explode"],
  ["6d10>=8", "count the successes"],
  ["4dF", "Fate dice"],
] as const;

export function DiceBox({ initial }: { initial: string }): JSX.Element {
  const [typed, setTyped] = useKept("rolls", initial);
  const [lens, look] = useState<Lens>({});
  const [summaryLens, lookAtSummary] = useState<Lens>({});
  const lines = typed.split("\n");
  const rolls = [...new Set(lines.map((line) => line.trim()).filter(Boolean))];
  const asking = (table: string, lens: Lens): Asking | null =>
    rolls.length > 0
      ? { question: { command: "dist", rolls, table }, lens: { ...lens, numbers: numbers.value } }
      : null;
  const distribution = useAnswer("rolls", asking("distribution", lens));
  const summary = useAnswer("summary", asking("summary", summaryLens));
  const refusal = distribution.refusal ?? summary.refusal;

  const example = ([roll, meaning]: (typeof EXAMPLES)[number]): JSX.Element => (
    <Button
      key={roll}
      class="quiet add"
      title={meaning}
      off={rolls.includes(roll)}
      onClick={() => setTyped([...rolls, roll].join("\n"))}
    >
      {roll}
    </Button>
  );
  return (
    <div class="dice-box">
      <label class="field">
        <span>Dice expressions, one to a line</span>
        <textarea
          rows={Math.min(Math.max(lines.length, 2), 8)}
          value={typed}
          placeholder="2d6+3"
          autocapitalize="off"
          spellcheck={false}
          aria-invalid={rolls.length > 0 && refusal !== null}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </label>
      <div class="row">{EXAMPLES.map(example)}</div>
      {rolls.length > 0 && (
        <>
          {refusal && <Refused refusal={refusal} />}
          <Awaited answer={{ ...summary, progress: null }}>
            {summary.view && <Grid view={summary.view} lens={summaryLens} look={lookAtSummary} />}
          </Awaited>
          <Result answer={distribution} lens={lens} look={look} stem="dice" />
        </>
      )}
    </div>
  );
}
