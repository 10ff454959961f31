// What outlives a reload. Each tab has its own session storage; a duplicate starts with a copy.

import { type Signal, signal } from "@preact/signals";
import { useState } from "preact/hooks";

/** Whether the browser refused to keep something: storage is full, or switched off. */
export const forgetful = signal(false);

export function recall<T>(key: string): T | undefined {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "") as T;
  } catch {
    return undefined;
  }
}

export function keptKeys(): string[] {
  try {
    return Object.keys(sessionStorage);
  } catch {
    return [];
  }
}

/** Keeps `value` under `key`, or with `undefined` forgets it. */
export function keep(key: string, value: unknown): void {
  try {
    // Removed first, so that an old draft never passes for one that there was no room for.
    sessionStorage.removeItem(key);
    if (value !== undefined) sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    forgetful.value = true;
  }
}

export function keptSignal<T>(key: string, initial: T): Signal<T> {
  const kept = signal(recall<T>(key) ?? initial);
  kept.subscribe((value) => keep(key, value === initial ? undefined : value));
  return kept;
}

/** As `useState`, for a component whose `key` never changes. */
export function useKept<T>(key: string, initial: T): [T, (value: T) => void] {
  const [kept] = useState(() => keptSignal(key, initial));
  return [
    kept.value,
    (value) => {
      kept.value = value;
    },
  ];
}
