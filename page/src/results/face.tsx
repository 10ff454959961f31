import type { JSX } from "preact";
import type { KitDie } from "../answers";

/** Where the pips of each face lie, on a grid of three by three. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export const faceName = (die: KitDie, face: number): string => die.faces[face] || "blank";

/** An ordinary d6 shows pips, and any other die its words. */
export function Face({ die, face }: { die: KitDie; face: number }): JSX.Element {
  const pips = die.faces.join() === "1,2,3,4,5,6" ? PIPS[face] : undefined;
  const name = faceName(die, face);
  if (!pips) return <span class={/^(-?\d{1,3}|.)$/u.test(name) ? "" : "words"}>{name}</span>;
  return (
    <svg viewBox="-2 -2 4 4" aria-hidden="true">
      {pips.map((pip) => (
        <circle key={pip} cx={(pip % 3) - 1} cy={Math.floor(pip / 3) - 1} r="0.37" />
      ))}
    </svg>
  );
}
