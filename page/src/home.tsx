// The first screen: the folder's designs, the samples, and the dice box.

import type { JSX } from "preact";
import type { Listed, Shelf } from "./answers";
import { DiceBox } from "./results/dice-box";
import { drafted, keyOf, unsavedAt } from "./state/file";
import { address, type Place } from "./state/place";
import { Title } from "./widgets/title";

const MODELS = new Map([
  ["pool", "Dice pool"],
  ["dice", "Dice rolls"],
  ["d20", "d20 attacks"],
  ["step", "Step dice"],
  ["mettle", "METTLE"],
]);

function Cards(props: { folder: string; kind: Place["kind"]; listed: Listed[] }): JSX.Element {
  const card = ({ name, title, model }: Listed): JSX.Element => {
    const place = { kind: props.kind, name };
    const label = MODELS.get(model?.toLowerCase() ?? "");
    return (
      <li key={name}>
        <a class="card" href={address(place)}>
          <strong>{title || name}</strong>
          <span class="muted">{name}</span>
          <span class="tags">
            {label && <span class="tag">{label}</span>}
            {unsavedAt(keyOf(props.folder, place)) && (
              <span class="tag warning">Unsaved changes</span>
            )}
          </span>
        </a>
      </li>
    );
  };
  return <ul class="cards">{props.listed.map(card)}</ul>;
}

export function Home({ shelf }: { shelf: Shelf }): JSX.Element {
  const { folder, samples } = shelf;
  // A draft outlives its file, which may have been renamed or removed.
  const orphans = drafted(folder)
    .filter((name) => shelf.designs.every((design) => design.name !== name))
    .map((name) => ({ name, title: null, model: null, text: null }));
  const designs = [...shelf.designs, ...orphans];
  return (
    <main class="home">
      <header>
        <img src="/icon.svg" alt="" width="44" height="44" />
        <div>
          <Title text="dicewright workbench" />
          <p class="muted">Change a rule, and see what it does to the odds.</p>
        </div>
      </header>
      <section aria-labelledby="own">
        <h2 id="own">Your designs</h2>
        <p class="muted">In {folder}</p>
        {designs.length > 0 ? (
          <Cards folder={folder} kind="design" listed={designs} />
        ) : (
          <p class="empty">None yet. Open the sample that is nearest your game, and save a copy.</p>
        )}
      </section>
      <section aria-labelledby="samples">
        <h2 id="samples">Samples</h2>
        <p class="muted">Read-only. Try anything on one, and save a copy to keep it.</p>
        <Cards folder={folder} kind="sample" listed={samples} />
      </section>
      <section aria-labelledby="rolls">
        <h2 id="rolls">Dice odds</h2>
        <DiceBox initial="" />
      </section>
      <footer>
        <a href="/licenses.txt">Licences of the page's libraries</a>
      </footer>
    </main>
  );
}
