// A row of tabs, which is one stop for the Tab key and is walked with the arrows.

import type { ComponentChildren, JSX } from "preact";

interface Props {
  label: string;
  /** The id of the panel that they fill. */
  panel: string;
  names: string[];
  chosen: string;
  choose: (name: string) => void;
  class?: string;
}

export function Tabs({ label, panel, names, chosen, choose, ...rest }: Props): JSX.Element {
  const walk = (event: KeyboardEvent & { currentTarget: HTMLElement }): void => {
    const at = names.indexOf(chosen);
    const steps: Record<string, number> = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      Home: 0,
      End: -1,
    };
    const step = event.altKey ? undefined : steps[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const next = (step + names.length) % names.length;
    choose(names[next] ?? chosen);
    event.currentTarget.querySelectorAll("button")[next]?.focus();
  };
  const stop = names.includes(chosen) ? chosen : names[0];
  return (
    <div role="tablist" aria-label={label} class={rest.class ?? "tabs"} onKeyDown={walk}>
      {names.map((name) => (
        <button
          key={name}
          type="button"
          role="tab"
          aria-selected={name === chosen}
          aria-controls={panel}
          tabIndex={name === stop ? 0 : -1}
          onClick={() => choose(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

export function Panel(props: {
  id: string;
  label: string;
  class?: string;
  children: ComponentChildren;
}): JSX.Element {
  const { label, ...rest } = props;
  return <div role="tabpanel" aria-label={label} {...rest} />;
}
