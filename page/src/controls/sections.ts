// The controls of each model but the pool's, and those that every design has.

import type { Entry } from "../answers";
import { find } from "./entries";
import type { Field } from "./field";
import { column, type List } from "./list";
import { POOL } from "./pool";

export interface Section {
  title: string;
  hint?: string;
  when?: (design: Entry[]) => boolean;
  fields?: Field[];
  list?: List | "builds";
}

const D20: Section[] = [
  {
    title: "Builds",
    hint: "`1d20A+7` has advantage, and `2g6+4` rerolls its 1s and 2s once.",
    fields: [
      {
        path: ["rules"],
        label: "Rules",
        kind: [
          ["5e", "5e"],
          ["pf2e", "PF2e"],
        ],
        absent: "5e",
      },
      { path: ["ac"], label: "Armor classes", kind: "range", absent: "0..39" },
    ],
    list: "builds",
  },
];

const DICE: Section[] = [
  {
    title: "Rolls",
    hint: "Such as `4d6kh3`, `2d6+3`, `d6!` or `5d10>=8`.",
    list: {
      key: "rolls",
      noun: "roll",
      columns: [column({ path: [], label: "Dice", kind: "word", wide: true })],
      starters: [["Add a roll", "roll", '"2d6"']],
    },
  },
];

const STEP: Section[] = [
  {
    title: "Step dice",
    fields: [
      { path: ["dice"], label: "Dice", kind: "names", wide: true },
      { path: ["targets"], label: "Targets", kind: "range" },
      { path: ["fate"], label: "Fate die", kind: "word", absent: "none" },
      { path: ["wins"], label: "Rounds to win", kind: "number", absent: "1" },
    ],
  },
];

const METTLE: Section[] = [
  {
    title: "METTLE",
    fields: [
      { path: ["sizes"], label: "Pool sizes", kind: "range" },
      { path: ["difficulty"], label: "Difficulties", kind: "range" },
      {
        path: ["ties"],
        label: "Ties",
        kind: [
          ["succeed", "Succeed"],
          ["fail", "Fail"],
        ],
        absent: "succeed",
      },
      { path: ["score"], label: "Score of each face", kind: "list", absent: "1, 2, 3, 0, 0, 0" },
      { path: ["edge"], label: "Edge of each face", kind: "list", absent: "0, 0, 0, 1, 1, 1" },
    ],
  },
];

const COMMON: Section[] = [
  {
    title: "Goals",
    hint: "A goal is met when its figures lie between two numbers. New ones are added in the text.",
    when: (design) => find(design, ["goals"]) !== undefined,
    list: {
      key: "goals",
      noun: "goal",
      columns: [
        column({ path: ["between", "1"], label: "From", kind: "number" }),
        column({ path: ["between", "2"], label: "To", kind: "number" }),
      ],
      starters: [],
    },
  },
  {
    title: "Design",
    fields: [
      { path: ["title"], label: "Title", kind: "text", absent: "none", wide: true },
      {
        path: ["method"],
        label: "Method",
        kind: [
          ["exact", "Exact"],
          ["sampled", "Sampled"],
        ],
        absent: "exact",
      },
    ],
  },
];

const MODELS = new Map(
  Object.entries({ pool: POOL, d20: D20, dice: DICE, step: STEP, mettle: METTLE }),
);

export function sectionsOf(model: string | undefined): Section[] | undefined {
  return MODELS.get(model ?? "")?.concat(COMMON);
}
