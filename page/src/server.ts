// Talking to `dicewright serve`.

import { signal } from "@preact/signals";
import type { Asking, Edit, Outline, Shelf, Stored, View } from "./answers";

/** A request that wasn't met. Its status is 0 if the server gave no answer. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly help: string | null = null,
    readonly status = 0,
  ) {
    super(message);
  }

  static from(error: unknown): Refusal {
    return error instanceof Refusal ? error : new Refusal(String(error));
  }
}

export const online = signal(true);

/** Made anew on each load and never stored, so that a duplicated tab has lanes of its own. */
const tab = crypto.randomUUID();
let turn = 0;

async function call<T>(path: string, body?: unknown, signal?: AbortSignal): Promise<T> {
  const post = { method: "POST", headers: { "content-type": "application/json" } };
  // Half of a surrogate pair is no text to the server.
  const whole = (_: string, value: unknown) =>
    typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
  const sent = body === undefined ? {} : { ...post, body: JSON.stringify(body, whole) };
  const response = await fetch(`/api/${path}`, { ...sent, signal }).catch(() => {
    if (!signal?.aborted) online.value = false;
    throw new Refusal("the workbench isn't answering");
  });
  online.value = true;
  if (response.ok) return response.json();
  const plain = response.status === 413 ? "a design file has up to 1 MiB" : response.statusText;
  const { message, help } = await response.json().catch(() => ({ message: plain, help: null }));
  throw new Refusal(message, help, response.status);
}

const named = (name: string): string => `?name=${encodeURIComponent(name)}`;
const ticket = (lane: string) => ({ lane: `${tab} ${lane}`, turn: ++turn });

export const server = {
  shelf: () => call<Shelf>("designs"),
  read: (name: string) => call<Stored>(`design${named(name)}`),
  save: (name: string, text: string, replaces: string | null) =>
    call<string>("save", { name, text, replaces }),
  outline: (name: string, text: string) => call<Outline>("outline", { name, text }),
  edit: (text: string, edit: Edit) => {
    const path = edit.path.map((key) => (key.includes('"') ? `'${key}'` : `"${key}"`));
    return call<string>("edit", { text, edit: { ...edit, path: path.join(".") } });
  },
  /** The next request in the same `lane` cancels this one, as does `signal`. */
  table: (lane: string, asking: Asking, signal: AbortSignal) =>
    call<View>("table", { ticket: ticket(lane), ...asking }, signal),
  download: (ending: "csv" | "svg", asking: Asking) =>
    call<string>(`download?ending=${ending}`, { ticket: ticket(ending), ...asking }),
  progress: (lane: string) => call<number | null>(`progress${named(`${tab} ${lane}`)}`),
};
