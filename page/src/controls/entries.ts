// Reading a design's entries, and writing what was typed in a control as TOML.

import type { Entry, Outline } from "../answers";

export function find(entries: Entry[] | null | undefined, path: string[]): Entry | undefined {
  const [first, ...rest] = path;
  const entry = entries?.find(({ key }) => key === first);
  return rest.length > 0 ? find(entry?.entries, rest) : entry;
}

/** A keyword, which a design may write in any case. */
export function wordAt(entries: Entry[] | null | undefined, path: string[]): string | undefined {
  return find(entries, path)?.text?.trim().toLowerCase();
}

export const modelOf = (outline: Outline): string | undefined => wordAt(outline.entries, ["model"]);

/** A value as a control shows it. Lists inside a list keep their brackets. */
export function shown(entry: Entry): string {
  const inner = (item: Entry): string => {
    const value = item.text ?? `[${shown(item)}]`;
    return entry.is_list ? value : `${item.key} ${value}`;
  };
  return entry.text ?? entry.entries.map(inner).join(", ");
}

/** Whether typing back what `shown` gives would leave the value as it is. */
export function canBeTyped(entry: Entry): boolean {
  const isPlain = (item: Entry): boolean => item.text !== null && !/,|^$/.test(item.text);
  return entry.text !== null || (entry.is_list && entry.entries.every(isPlain));
}

/** The first of `stem`, `stem-2`, `stem-3` and so on that none of `entries` has. */
export function freeName(entries: Entry[], stem: string): string {
  for (let number = 1; ; number++) {
    const name = number > 1 ? `${stem}-${number}` : stem;
    if (!find(entries, [name])) return name;
  }
}

/** TOML's basic strings are JSON's, but for the one control character that JSON leaves bare. */
const text = (typed: string): string => JSON.stringify(typed).replaceAll("\x7f", "\\u007f");

/** A number if it reads as one, else text: `3`, but `"2 * n"`. */
function value(typed: string): string {
  const number = /^([-+]?)0*(\d*)(?:\.(\d*))?$/.exec(typed.trim());
  if (!number || !/\d/.test(typed)) return text(typed.trim());
  const [, sign, whole, decimals] = number;
  return `${sign}${whole || "0"}${decimals ? `.${decimals}` : ""}`;
}

function list(typed: string, item: (typed: string) => string = value): string {
  const items = typed.split(",").map((part) => part.trim());
  return `[${items.filter(Boolean).map(item).join(", ")}]`;
}

const some = (typed: string): string => (typed.includes(",") ? list(typed) : value(typed));

export const AS_TOML = {
  text,
  value,
  /** A value that the arrows step up and down. A decimal comma counts as a point. */
  number: (typed: string): string => value(typed.replace(/^(\s*-?\d*),(?=\d{0,2}\s*$)/, "$1.")),
  list: (typed: string): string => list(typed),
  names: (typed: string): string => list(typed, text),
  /** One value, or a list of several. */
  some,
  /** As `some`, where `3-6` and `3 to 6` are `3..6` too. */
  range: (typed: string): string => some(typed.replace(/(\d)\s*(?:[-–]|to)\s*(?=\d)/g, "$1..")),
};
