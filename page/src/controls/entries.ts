// Reading a design's entries.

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
  const isPlain = (item: Entry): boolean =>
    item.is_list ? canBeTyped(item) : /^[^,"[\]]+$/.test(item.text ?? "");
  return entry.text !== null || (entry.is_list && entry.entries.every(isPlain));
}

/** The first of `stem`, `stem-2`, `stem-3` and so on that none of `entries` has. */
export function freeName(entries: Entry[], stem: string): string {
  for (let number = 1; ; number++) {
    const name = number > 1 ? `${stem}-${number}` : stem;
    if (!find(entries, [name])) return name;
  }
}
