// The text editor, kept in step with a draft. Its history holds the controls' edits too.

import {
  defaultKeymap,
  history,
  historyKeymap,
  isolateHistory,
  redo,
  redoDepth,
  undo,
  undoDepth,
} from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { effect, signal } from "@preact/signals";
import type { Mark } from "../answers";
import type { Draft } from "../state/draft";

const COLOURS = HighlightStyle.define([
  { tag: tags.comment, class: "toml-comment" },
  { tag: tags.string, class: "toml-string" },
  { tag: tags.number, class: "toml-number" },
  { tag: tags.propertyName, class: "toml-key" },
  { tag: tags.atom, class: "toml-section" },
]);

export class Editor {
  readonly view: EditorView;
  readonly canUndo = signal(false);
  readonly canRedo = signal(false);

  constructor(private readonly draft: Draft) {
    this.view = new EditorView({
      doc: draft.text.peek(),
      extensions: [
        lintGutter(),
        lineNumbers(),
        highlightActiveLineGutter(),
        history(),
        bracketMatching(),
        StreamLanguage.define(toml),
        syntaxHighlighting(COLOURS),
        // Tab is left unbound, so that it moves the focus on.
        keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "The design's text", tabindex: "0" }),
        EditorView.cspNonce.of(document.querySelector("script")?.nonce ?? ""),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged) draft.text.value = state.doc.toString();
          this.canUndo.value = undoDepth(state) > 0;
          this.canRedo.value = redoDepth(state) > 0;
        }),
      ],
    });
  }

  /** Shows the editor in `parent` until the returned function is called. */
  mount(parent: HTMLElement): () => void {
    parent.append(this.view.dom);
    const stop = effect(() => {
      const text = this.draft.text.value;
      const outline = this.draft.outline.value;
      this.replace(text);
      // Older marks move with the typing until the new ones come.
      if (outline.text !== text) return;
      const marks = outline.marks.flatMap((mark) => diagnostic(mark, text));
      this.view.dispatch(setDiagnostics(this.view.state, marks));
    });
    return () => {
      stop();
      this.view.destroy();
    };
  }

  readonly undo = (): boolean => undo(this.view);
  readonly redo = (): boolean => redo(this.view);

  select([from, to]: [number, number]): void {
    const within = (at: number): number => Math.min(at, this.view.state.doc.length);
    this.view.focus();
    this.view.dispatch({
      selection: { anchor: within(from), head: within(to) },
      effects: EditorView.scrollIntoView(within(from), { y: "center" }),
    });
  }

  /** Changes only the stretch that differs, so that the cursor and the scrolling stay. */
  private replace(text: string): void {
    const old = this.view.state.doc.toString();
    if (old === text) return;
    const shorter = Math.min(old.length, text.length);
    let [head, tail] = [0, 0];
    while (head < shorter && old[head] === text[head]) head++;
    while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    this.view.dispatch({
      changes: { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) },
      annotations: isolateHistory.of("full"),
    });
  }
}

function diagnostic({ span, severity, message, help }: Mark, text: string): Diagnostic[] {
  if (!span) return [];
  let [from, to] = [Math.min(span[0], text.length), Math.min(span[1], text.length)];
  if (from === to) {
    // A mark between two letters is easily missed, so it takes in the rest of the line, or all of it.
    to = `${text}\n`.indexOf("\n", from);
    if (from === to) from = text.slice(0, to).lastIndexOf("\n") + 1;
  }
  return [{ from, to, severity, message: help ? `${message}\n${help}` : message }];
}
