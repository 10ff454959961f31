// Naming, adding and removing the things of a design.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Edit } from "../answers";
import type { Draft } from "../state/draft";
import { announce } from "../state/status";
import { Button } from "../widgets/button";

interface Props {
  draft: Draft;
  path: string[];
}

/** A name changes when it is left: half-typed, it might be that of something else. */
export function Name({ draft, path, noun }: Props & { noun: string }): JSX.Element {
  const name = path.at(-1) ?? "";
  const [typed, setTyped] = useState<string | null>(null);
  const rename = async (to: string): Promise<void> => {
    if (to && to !== name) await draft.edit({ do: "rename", path, name: to });
    setTyped(null);
  };
  return (
    <input
      class="name"
      aria-label={`Name of the ${noun} ${name}`}
      data-path={JSON.stringify(path)}
      value={typed ?? name}
      autocomplete="off"
      spellcheck={false}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onChange={(event) => rename(event.currentTarget.value.trim())}
    />
  );
}

/** Makes an edit that adds the thing at `path`, and offers its name for typing over. */
export async function add(draft: Draft, edit: Edit, path: string[]): Promise<void> {
  const pressed = document.activeElement;
  await draft.edit(edit);
  await new Promise(requestAnimationFrame);
  // Someone who has moved on meanwhile may be typing there.
  if (document.activeElement !== pressed && document.activeElement !== document.body) return;
  const selector = `[data-path="${CSS.escape(JSON.stringify(path))}"]`;
  const name = document.querySelector<HTMLInputElement>(selector);
  name?.focus();
  name?.select();
}

export function Remove(props: Props & { what: string; off?: boolean }): JSX.Element {
  const remove = async (button: HTMLElement): Promise<void> => {
    const home = button.closest("section")?.querySelector("h2");
    const before = props.draft.text.value;
    await props.draft.edit({ do: "remove", path: props.path });
    await new Promise(requestAnimationFrame);
    if (!button.isConnected) home?.focus({ preventScroll: true });
    if (props.draft.text.value !== before) announce(`Removed ${props.what}. Undo brings it back`);
  };
  return (
    <Button
      class="quiet sign"
      label={`Remove ${props.what}`}
      off={props.off}
      onClick={(event) => remove(event.currentTarget)}
    >
      ×
    </Button>
  );
}
