// The controls of a pool design.

import type { Edit, Entry } from "../answers";
import { find, wordAt } from "./entries";
import type { Field } from "./field";
import { column } from "./list";
import type { Section } from "./sections";

const dice = (design: Entry[]): string[] => [
  ...(find(design, ["dice"])?.entries.map(({ key }) => key) ?? []),
  ...["d4", "d6", "d8", "d10", "d12", "d20"],
];

const has = (key: string) => (owner: Entry[]) => find(owner, [key]) !== undefined;

/** The keys of an ability that go with some of its verbs only. */
const PARTICULAR: Record<string, string[]> = {
  by: ["shift"],
  edge: ["shift"],
  to: ["choose"],
  dice: ["reroll", "add"],
};

function particular(key: string, field: Omit<Field, "path">): Field {
  const fits = (ability: Entry[]): boolean =>
    !!PARTICULAR[key]?.includes(wordAt(ability, ["do"]) ?? "");
  return { path: [key], when: (ability) => fits(ability) || has(key)(ability), ...field };
}

/** A new verb starts without the old one's settings, and a shift can't do without its steps. */
function changeVerb(verb: string, ability: Entry[]): Edit[] {
  const stale = Object.keys(PARTICULAR).filter((key) => has(key)(ability));
  const edits = stale.map((key): Edit => ({ do: "remove", path: [key] }));
  return verb === "shift" ? [...edits, { do: "set", path: ["by"], value: "[-1, 1]" }] : edits;
}

const DOES: Field[] = [
  {
    path: ["do"],
    label: "Does",
    kind: [
      ["reroll", "Reroll"],
      ["flip", "Flip a die"],
      ["shift", "Shift a die"],
      ["choose", "Set a die"],
      ["copy", "Copy a die"],
      ["add", "Add dice"],
      ["attack", "Attack again"],
    ],
    entails: changeVerb,
  },
  particular("by", { label: "by", kind: "list" }),
  particular("edge", {
    label: "past the end",
    kind: [
      ["stop", "stop"],
      ["wrap", "wrap"],
      ["clamp", "clamp"],
    ],
    absent: "stop",
  }),
  particular("to", { label: "to", kind: "list", absent: "any" }),
  particular("dice", { label: "dice", kind: "value", absent: "1" }),
];

const MATCH: Field[] = [
  { path: ["same"], label: "alike", kind: "some", when: has("same") },
  { path: ["run"], label: "run of", kind: "value", when: has("run") },
  { path: ["sum"], label: "total", kind: "value", when: has("sum") },
  { path: ["dice"], label: "dice", kind: "value", absent: "any", when: has("sum") },
  { path: ["faces"], label: "faces", kind: "list", when: has("faces"), wide: true },
  { path: ["of"], label: "of", kind: "some", absent: "any", when: has("of") },
  { path: ["limit"], label: "limit", kind: "value", absent: "none", when: has("limit") },
  { path: ["maximal"], label: "maximal", kind: "flag", absent: "false", when: has("maximal") },
];

export const POOL: Section[] = [
  {
    title: "Dice",
    hint: "Sizes may be one number, a list such as `3, 5`, or a range such as `3..10`.",
    fields: [
      { path: ["pool", "die"], label: "Die", kind: "word", offers: dice },
      { path: ["pool", "sizes"], label: "Pool sizes", kind: "range" },
      { path: ["pool", "plus"], label: "Extra dice", kind: "names", absent: "none" },
    ],
    list: {
      key: "dice",
      noun: "die",
      columns: [column({ path: ["faces"], label: "Faces", kind: "list", wide: true })],
      starters: [["Add a custom die", "custom", '{ faces = [1, 2, 3, 4, 5, "*"] }']],
    },
  },
  {
    title: "Scoring",
    hint: "Points may be a formula, such as `2 * n` for 2 a die.",
    fields: [
      {
        path: ["scoring", "count"],
        label: "What scores",
        kind: [
          ["every", "Every match"],
          ["disjoint", "Each die once"],
          ["best", "Best match"],
        ],
        absent: "every",
      },
      { path: ["scoring", "target"], label: "Score to reach", kind: "number", absent: "none" },
    ],
    list: {
      key: "patterns",
      noun: "pattern",
      columns: [
        { title: "Match", fields: MATCH },
        column({ path: ["points"], label: "Points", kind: "number" }),
      ],
      starters: [
        ["Dice alike", "triple", "{ same = 3, points = 3 }"],
        ["A run", "straight", "{ run = 4, points = 4 }"],
        ["A total", "ten", "{ sum = 10, dice = 2, points = 1 }"],
        ["Named faces", "snake-eyes", "{ faces = [1, 1], points = 1 }"],
      ],
    },
  },
  {
    title: "Abilities",
    hint: "Each is priced alone. A base ability is a rule of the game, and is always held.",
    list: {
      key: "abilities",
      noun: "ability",
      columns: [
        { title: "Does", fields: DOES },
        column({ path: ["uses"], label: "Uses", kind: "value", absent: "1" }),
        column({
          path: ["side"],
          label: "Side",
          kind: [
            ["attack", "Attack"],
            ["defense", "Defense"],
          ],
          absent: "attack",
        }),
        column({ path: ["base"], label: "Base", kind: "flag", absent: "false" }),
      ],
      starters: [["Add an ability", "ability", '{ do = "reroll" }']],
    },
  },
  {
    title: "Defense",
    fields: [
      { path: ["defense", "dice"], label: "Defense dice", kind: "range", absent: "0" },
      {
        path: ["defense", "die"],
        label: "Defense die",
        kind: "word",
        absent: "the pool's",
        offers: dice,
      },
      {
        path: ["defense", "cancel"],
        label: "Each cancels",
        kind: [
          ["one", "One die"],
          ["all", "All alike"],
        ],
        absent: "one",
      },
      {
        path: ["defense", "order"],
        label: "First to act",
        kind: [
          ["attack-first", "Attacker"],
          ["defense-first", "Defender"],
        ],
        absent: "attack-first",
      },
    ],
  },
  {
    title: "Tiers",
    hint: "A tier averages each ability's value over some pool sizes.",
    list: {
      key: "tiers",
      noun: "tier",
      columns: [column({ path: [], label: "Sizes", kind: "range", wide: true })],
      starters: [["Add a tier", "tier", '"1..10"']],
    },
  },
  {
    title: "Loadouts",
    hint: "A loadout prices several abilities that are held together.",
    list: {
      key: "loadouts",
      noun: "loadout",
      columns: [column({ path: [], label: "Abilities", kind: "names", wide: true })],
      starters: [["Add a loadout", "loadout", "[]"]],
    },
  },
  {
    title: "Fighters",
    when: has("fighters"),
    list: {
      key: "fighters",
      noun: "fighter",
      columns: [
        column({ path: ["team"], label: "Team", kind: "word" }),
        column({ path: ["hp"], label: "HP", kind: "value" }),
        column({ path: ["dice"], label: "Dice", kind: "value" }),
        column({ path: ["defense"], label: "Defense", kind: "value", absent: "0" }),
        column({
          path: ["abilities"],
          label: "Abilities",
          kind: "names",
          absent: "none",
          wide: true,
        }),
      ],
      starters: [["Add a fighter", "fighter", '{ team = "rivals", hp = 10, dice = 5 }']],
    },
  },
];
