// A design as a form, for those who would rather not write TOML.

import type { JSX } from "preact";
import type { Draft } from "../state/draft";
import { Prose } from "../widgets/notice";
import { Builds } from "./builds";
import { modelOf } from "./entries";
import { Labelled } from "./field";
import { Rows } from "./list";
import { type Section, sectionsOf } from "./sections";

export function Controls({ draft }: { draft: Draft }): JSX.Element {
  const outline = draft.outline.value;
  const sections = sectionsOf(modelOf(outline));
  if (!sections) {
    return <p class="empty">The controls come back once the error below is mended in the text.</p>;
  }
  const section = ({ title, hint, fields, list }: Section): JSX.Element => (
    <section key={title} aria-label={title}>
      <h2 tabIndex={-1}>{title}</h2>
      {hint && (
        <p class="muted">
          <Prose text={hint} />
        </p>
      )}
      {fields && (
        <div class="fields">
          {fields.map((field) => (
            <Labelled key={field.label} class="field" draft={draft} field={field} owner={[]} />
          ))}
        </div>
      )}
      {list === "builds" ? <Builds draft={draft} /> : list && <Rows draft={draft} list={list} />}
    </section>
  );
  const present = sections.filter(({ when }) => when?.(outline.entries ?? []) ?? true);
  return <div class="controls">{present.map(section)}</div>;
}
