import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Names a screen and its tab. It takes the focus, so that a screen is read from its top. */
export function Title({ text }: { text: string }): JSX.Element {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    document.title = text;
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [text]);
  return (
    <h1 ref={heading} tabIndex={-1}>
      {text}
    </h1>
  );
}
