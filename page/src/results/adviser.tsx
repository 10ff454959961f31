// A hand picked by clicking, and its moves as `dicewright advise` ranks them.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Kit, KitDie, Lens } from "../answers";
import { find, wordAt } from "../controls/entries";
import { useAnswer } from "../state/answer";
import type { Draft } from "../state/draft";
import { useKept } from "../state/kept";
import { Button } from "../widgets/button";
import { Menu } from "../widgets/menu";
import { Refused } from "../widgets/notice";
import { Face, faceName } from "./face";
import { numbers, Result } from "./result";

/** A kind of die and a face, each by its place in its list. */
type Held = [number, number];

const MOST_DEFENSE = 10;

/** A pool of the size nearest five, showing the faces that `pick` gives. */
function pool(kit: Kit, pick: (nth: number) => number): Held[] {
  const size = kit.sizes.toSorted((a, b) => Math.abs(a - 5) - Math.abs(b - 5))[0] ?? 0;
  return kit.dice.flatMap((die, kind) =>
    Array.from(
      { length: die.plus + (kind === 0 ? size : 0) },
      (_, nth): Held => [kind, pick(nth) % die.faces.length],
    ),
  );
}

function Hand({
  kit,
  hand,
  hold,
}: {
  kit: Kit;
  hand: Held[];
  hold: (hand: Held[]) => void;
}): JSX.Element {
  const held = ([kind, face]: Held, at: number): JSX.Element | undefined => {
    const die = kit.dice[kind];
    if (!die) return;
    const sides = die.faces.length;
    const turn = (by: number): void => hold(hand.with(at, [kind, (face + by + sides) % sides]));
    const remove = (): void => {
      if (at === hand.length - 1) document.getElementById("roll")?.focus();
      hold(hand.toSpliced(at, 1));
    };
    return (
      <li key={at}>
        <Button
          class={kind > 0 ? "die extra" : "die"}
          label={`Die ${at + 1}, a ${die.name}, shows ${faceName(die, face)}`}
          title="Click for the next face, or Shift+click for the one before"
          onClick={(event) => turn(event.shiftKey ? -1 : 1)}
        >
          <Face die={die} face={face} />
        </Button>
        <Button class="quiet sign" label={`Remove die ${at + 1}`} onClick={remove}>
          ×
        </Button>
      </li>
    );
  };
  const faces = (die: KitDie, kind: number): JSX.Element => (
    <fieldset key={die.name} class="row faces">
      <legend>Add a die ({die.name})</legend>
      {die.faces.map((_, face) => (
        <Button
          key={face}
          class={kind > 0 ? "die small extra" : "die small"}
          label={`Add a ${die.name} showing ${faceName(die, face)}`}
          onClick={() => hold([...hand, [kind, face]])}
        >
          <Face die={die} face={face} />
        </Button>
      ))}
    </fieldset>
  );
  const anyFace = (kind: number): number =>
    Math.floor(Math.random() * (kit.dice[kind]?.faces.length ?? 1));
  const roll = (): void =>
    hold((hand.length > 0 ? hand : pool(kit, () => 0)).map(([kind]) => [kind, anyFace(kind)]));
  return (
    <>
      <div class="row">
        <h2>Your hand</h2>
        <span class="muted">Click a die to turn it.</span>
        <span class="row end">
          <Button id="roll" onClick={roll}>
            Roll
          </Button>
          <Button off={hand.length === 0} onClick={() => hold([])}>
            Clear
          </Button>
        </span>
      </div>
      <ul class="hand" aria-label="Your hand">
        {hand.map(held)}
      </ul>
      {kit.dice.map(faces)}
    </>
  );
}

export function Adviser({ draft, kit }: { draft: Draft; kit: Kit }): JSX.Element {
  const { key } = draft.file;
  const abilities = find(draft.sound.value?.entries, ["abilities"])?.entries;
  const own = kit.abilities.filter((name) => wordAt(abilities, [name, "side"]) !== "defense");
  const [kept, hold] = useKept(
    `${key} hand`,
    pool(kit, (nth) => [0, 1, 1, 4, 5][nth] ?? nth),
  );
  const [ticked, tick] = useKept(`${key} abilities`, own.slice(0, 2));
  const [against, setAgainst] = useKept(`${key} defense`, 0);
  const [lens, look] = useState<Lens>({});

  // An edit may have taken a die, a face or an ability away.
  const hand = kept.filter(([kind, face]) => kit.dice[kind]?.faces[face] !== undefined);
  const held = kit.abilities.filter((name) => ticked.includes(name));
  // A face goes by its place in the list, as two may read alike and still play differently.
  const faces = hand.map(
    ([kind, face]) => `${kind > 0 ? `${kit.dice[kind]?.name}:` : ""}#${face + 1}`,
  );
  const defense = kit.defense_follows ? against : 0;
  const question = {
    command: "advise" as const,
    text: draft.text.value,
    hand: faces,
    with: held,
    defense,
  };
  const answer = useAnswer(
    "advice",
    hand.length > 0 ? { question, lens: { ...lens, numbers: numbers.value } } : null,
  );
  // The tick boxes say what the command line's note about `--with` does.
  const view = answer.view && {
    ...answer.view,
    notes: answer.view.notes.filter((note) => !note.includes("--with")),
  };

  const ability = (name: string): JSX.Element => (
    <label key={name} class="chip">
      <input
        type="checkbox"
        checked={held.includes(name)}
        onChange={(event) =>
          tick(
            event.currentTarget.checked ? [...held, name] : held.filter((other) => other !== name),
          )
        }
      />
      {name}
    </label>
  );
  const counts = Array.from(
    { length: MOST_DEFENSE + 1 },
    (_, dice) => [`${dice}`, `${dice}`] as const,
  );
  return (
    <div class="adviser">
      <Hand kit={kit} hand={hand} hold={hold} />
      {kit.abilities.length > 0 && (
        <fieldset class="row">
          <legend>Abilities held</legend>
          {kit.abilities.map(ability)}
        </fieldset>
      )}
      {kit.defense_follows && (
        <Menu
          label="Defense dice to come"
          choices={counts}
          chosen={`${defense}`}
          choose={(dice) => setAgainst(Number(dice))}
        />
      )}
      {hand.length === 0 ? (
        <p class="empty">Add some dice, or roll, to see the moves.</p>
      ) : (
        <>
          {answer.refusal && <Refused refusal={answer.refusal} />}
          <Result answer={{ ...answer, view }} lens={lens} look={look} stem="hand" />
        </>
      )}
    </div>
  );
}
