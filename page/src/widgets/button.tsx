import type { ComponentChildren, JSX } from "preact";

interface Props {
  children: ComponentChildren;
  onClick: (event: MouseEvent & { currentTarget: HTMLButtonElement }) => void;
  /** Unlike `disabled`, this lets the button keep the focus. */
  off?: boolean;
  /** The name of a button that shows only a sign, or whose words don't say enough alone. */
  label?: string;
  title?: string;
  class?: string;
  id?: string;
}

export function Button({ onClick, off, label, title, ...rest }: Props): JSX.Element {
  return (
    <button
      type="button"
      aria-disabled={off}
      aria-label={label}
      title={title ?? label}
      onClick={off ? undefined : onClick}
      {...rest}
    />
  );
}
