// Which design is open. The address holds it, so that Back, reloading and bookmarks work.

import { signal } from "@preact/signals";

export interface Place {
  kind: "design" | "sample";
  name: string;
}

export function address({ kind, name }: Place): string {
  return `#${new URLSearchParams({ [kind]: name })}`;
}

export function placeAt(address: string): Place | null {
  const [kind, name] = [...new URLSearchParams(address.slice(1))][0] ?? [];
  return (kind === "design" || kind === "sample") && name ? { kind, name } : null;
}

/** `null` for the list of designs. */
export const place = signal(placeAt(location.hash));

addEventListener("hashchange", () => {
  place.value = placeAt(location.hash);
});
