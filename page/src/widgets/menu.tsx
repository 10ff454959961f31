import type { JSX } from "preact";

/** Each is a value, and the words for it. */
export type Choices = (readonly [string, string])[];

export function options(choices: Choices): JSX.Element[] {
  return choices.map(([value, words]) => (
    <option key={value} value={value}>
      {words}
    </option>
  ));
}

/** A drop-down list with its label before it. */
export function Menu(props: {
  label: string;
  choices: Choices;
  chosen: string;
  choose: (value: string) => void;
}): JSX.Element {
  return (
    <label class="inline">
      <span>{props.label}</span>
      <select
        aria-label={props.label}
        value={props.chosen}
        onChange={(event) => props.choose(event.currentTarget.value)}
      >
        {options(props.choices)}
      </select>
    </label>
  );
}
