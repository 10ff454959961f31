// A section of named things, such as patterns, with a row for each.

import type { JSX } from "preact";
import type { Entry } from "../answers";
import type { Draft } from "../state/draft";
import { Button } from "../widgets/button";
import { find, freeName } from "./entries";
import { Control, type Field, Labelled } from "./field";
import { add, Name, Remove } from "./names";

export interface List {
  key: string;
  noun: string;
  /** In each, a field that is labelled as its column is needs no label of its own. */
  columns: { title: string; fields: Field[] }[];
  /** What can be added: a button's words, a name and a TOML value. */
  starters: [string, string, string][];
}

/** A column of one field. */
export const column = (field: Field): List["columns"][number] => ({
  title: field.label,
  fields: [field],
});

export function Rows({ draft, list }: { draft: Draft; list: List }): JSX.Element {
  const things = find(draft.outline.value.entries, [list.key])?.entries ?? [];
  const row = (thing: Entry, at: number): JSX.Element => {
    const owner = [list.key, thing.key];
    const control = (field: Field, title: string): JSX.Element => {
      const props = { draft, field, owner, of: thing.key };
      return field.label === title ? (
        <Control key={field.label} {...props} />
      ) : (
        <Labelled key={field.label} class="inline" {...props} />
      );
    };
    // Keyed by place and not by name, so that the focus stays through a renaming.
    return (
      <tr key={at}>
        <th scope="row">
          <Name draft={draft} path={owner} noun={list.noun} />
        </th>
        {list.columns.map(({ title, fields }) => (
          <td key={title} data-title={title}>
            <div class="row">
              {fields
                .filter((field) => field.when?.(thing.entries) ?? true)
                .map((field) => control(field, title))}
            </div>
          </td>
        ))}
        <td class="actions">
          <Remove draft={draft} path={owner} what={`the ${list.noun} ${thing.key}`} />
        </td>
      </tr>
    );
  };
  const starter = ([words, stem, value]: List["starters"][number]): JSX.Element => {
    const path = [list.key, freeName(things, stem)];
    return (
      <Button
        key={stem}
        class="quiet add"
        onClick={() => add(draft, { do: "set", path, value }, path)}
      >
        {words}
      </Button>
    );
  };
  return (
    <>
      {things.length > 0 && (
        <Sheet titles={["Name", ...list.columns.map(({ title }) => title)]}>
          {things.map(row)}
        </Sheet>
      )}
      <div class="row">{list.starters.map(starter)}</div>
    </>
  );
}

/** A table of controls, whose last column holds the buttons of each row. */
export function Sheet(props: {
  titles: string[];
  children: JSX.Element[];
  class?: string;
}): JSX.Element {
  return (
    <table class={`sheet ${props.class ?? ""}`}>
      <thead>
        <tr>
          {props.titles.map((title) => (
            <th key={title} scope="col">
              {title}
            </th>
          ))}
          <td />
        </tr>
      </thead>
      <tbody>{props.children}</tbody>
    </table>
  );
}
