import assert from "node:assert/strict";
import { becomes, control, PAIRS, press, scenario, shows } from "./bench.js";

const worth = (points) => PAIRS.replace("points = 1", `points = ${points}`);
const HELD = `${PAIRS}\n[loadouts]\nrogue = ["reroll"]\n`;
const points = (page) => control(page, "Points of pair");
/** With a pair worth 36 points, a reroll is worth 5. */
const valued = (page, value) => shows(page, [`reroll,2,0,${value}.000000`]);

scenario(
  "saving writes the file, with its line ends",
  PAIRS.replaceAll("\n", "\r\n"),
  async (page, { read }) => {
    await points(page).fill("36");
    await page.keyboard.press("Control+s");
    await becomes(read, worth(36).replaceAll("\n", "\r\n"));
    await page.getByText("Saved", { exact: true }).waitFor();
  },
);

scenario(
  "saving takes a name that is being typed, and its mentions",
  HELD,
  async (page, { read }) => {
    await control(page, "Name of the ability reroll").fill("tumble");
    await page.keyboard.press("Control+s");
    const renamed = HELD.replace("reroll = ", "tumble = ").replace('["reroll"]', '["tumble"]');
    await becomes(read, renamed);
  },
);

scenario("a draft whose file is gone is still listed", PAIRS, async (page, { remove }) => {
  await points(page).fill("36");
  await valued(page, 5);
  remove();
  await page.getByRole("link", { name: "All designs" }).click();
  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  await page.getByRole("link", { name: "game.toml" }).click();
  await valued(page, 5);
});

scenario("a file that changes on disk is picked up", PAIRS, async (page, { write }) => {
  await shows(page, ["reroll,2,0,0.138889"]);
  write(worth(72));
  await valued(page, 10);
  assert.equal(await points(page).inputValue(), "72");
});

scenario(
  "a conflicting save overwrites nothing until it is told to",
  PAIRS,
  async (page, { read, write }) => {
    await points(page).fill("36");
    await valued(page, 5);
    write(worth(72));
    await press(page, "Save");
    await page.getByText("Not saved").waitFor();
    assert.equal(read(), worth(72));
    await press(page, "Overwrite it with mine");
    await becomes(read, worth(36));

    await points(page).fill("108");
    await valued(page, 15);
    write(worth(144));
    await press(page, "Use the disk's version");
    await valued(page, 20);
    await press(page, "Undo");
    await valued(page, 15);
    assert.equal(read(), worth(144));
  },
);

scenario("a copy never takes the name of another design", PAIRS, async (page, { read, write }) => {
  write(worth(72), "other.toml");
  await points(page).fill("36");
  await press(page, "Save a copy…");
  await control(page, "File name").fill("other");
  await press(page, "Save the copy");
  await page.getByText("Choose another name").waitFor();
  await control(page, "File name").fill("third.toml");
  await press(page, "Save the copy");
  await page.getByRole("heading", { name: "third.toml" }).waitFor();
  assert.deepEqual([read(), read("other.toml"), read("third.toml")], [PAIRS, worth(72), worth(36)]);
});

scenario(
  "each tab's draft is its own, and survives a reload",
  PAIRS,
  async (first, { open, read }) => {
    await points(first).fill("36");
    await valued(first, 5);
    const second = await open();
    await shows(second, ["reroll,2,0,0.138889"]);
    await points(second).fill("72");
    // A tab that a page opens starts with a copy of its storage, as a duplicated one does.
    const [duplicate] = await Promise.all([
      first.waitForEvent("popup"),
      first.evaluate(() => void open(location.href)),
    ]);
    await valued(duplicate, 5);
    await points(duplicate).fill("108");
    for (const [page, value] of [
      [duplicate, 15],
      [second, 10],
      [first, 5],
    ]) {
      await valued(page, value);
      await page.reload();
      await valued(page, value);
      await page.getByText("Unsaved changes").waitFor();
    }
    assert.equal(read(), PAIRS);

    await press(first, "Save");
    await second.getByText("game.toml has changed on disk").waitFor();
    await valued(second, 10);
  },
);

scenario("the page carries on when the server is back", PAIRS, async (page, { stop, restart }) => {
  await points(page).fill("36");
  await valued(page, 5);
  await stop();
  await page.getByText("The workbench has stopped").waitFor();
  await restart();
  await page.getByText("The workbench has stopped").waitFor({ state: "detached" });
  await valued(page, 5);
  await points(page).fill("72");
  await valued(page, 10);
});
