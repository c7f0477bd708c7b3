// The games by family, each with a picture of its deal and its known odds.

import { $, element, input, shape } from "./dom.js";
import { bandsOf } from "./geometry.js";
import { ask, Channel } from "./server.js";
import { shelfItems } from "./shelf.js";

const CARD = { width: 8.6, height: 12, across: 10, down: 13.4, backStep: 1.3, faceStep: 2.6 };
/** @type {Sketch[]} A game without a table is drawn as a deck and a few turned cards. */
const DECK = [
  [0, 0, false, 9, 0],
  [1.3, 0, false, 0, 1],
  [1.7, 0, false, 0, 1],
  [2.1, 0, false, 0, 1],
];
const BATCH = 20;
const channel = new Channel($("found"));
/** @type {{ node: HTMLElement, text: string }[]} */
const tiles = [];

/** Letters and digits alone, so that `free cell` finds FreeCell. @param {string} text */
const bare = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}|]/gu, "");

/** @param {Sketch[]} piles */
function picture(piles) {
  const stepsOf = (/** @type {Sketch} */ [, , isSpread, down, up]) =>
    isSpread
      ? [...Array(down).fill(CARD.backStep), ...Array(up).fill(CARD.faceStep)]
      : down + up
        ? [up ? CARD.faceStep : CARD.backStep]
        : [];
  const hang = Math.max(
    ...piles.map((pile) =>
      stepsOf(pile)
        .slice(0, -1)
        .reduce((sum, step) => sum + step, 0),
    ),
  );
  const bands = bandsOf(piles.map(([x, y, isSpread]) => ({ x, y, isSpread })));
  const cards = piles
    .toSorted((a, b) => a[1] - b[1])
    .flatMap((pile, i) => {
      const x = pile[0] * CARD.across;
      let y = pile[1] * CARD.down + hang * bands.filter((band) => band + 1 <= pile[1]).length;
      if (!stepsOf(pile).length) return [{ x, y, kind: "space" }];
      return stepsOf(pile).map((step, height) => {
        const colour = (i * 7 + height * 3) % 5 < 2 ? "red" : "black";
        y += step;
        return { x, y: y - step, kind: step === CARD.backStep ? "back" : colour };
      });
    });
  const [width, height] = [
    Math.max(...cards.map(({ x }) => x)) + CARD.width,
    Math.max(...cards.map(({ y }) => y)) + CARD.height,
  ];
  const [across, down] = [Math.max(width, 62), Math.max(height, 36)];
  const parts = cards.flatMap(({ x, y, kind }) => [
    shape("rect", { class: kind, x, y, width: CARD.width, height: CARD.height, rx: 1.1 }),
    ...(kind === "red" || kind === "black"
      ? [
          shape("use", {
            class: kind,
            href: kind === "red" ? "#art-H" : "#art-S",
            x: x + 2.1,
            y: y + 3.8,
            width: 4.4,
            height: 4.4,
          }),
        ]
      : []),
  ]);
  return shape(
    "svg",
    {
      viewBox: `${(width - across) / 2 - 1} ${(height - down) / 2 - 1} ${across + 2} ${down + 2}`,
      "aria-hidden": true,
    },
    ...parts,
  );
}

// Only the pictures that come near the screen are fetched and drawn.
const watcher = new IntersectionObserver(
  (entries) => {
    const frames = entries.filter((entry) => entry.isIntersecting).map(({ target }) => target);
    for (let start = 0; start < frames.length; start += BATCH) draw(frames.slice(start, start + BATCH));
  },
  { rootMargin: "400px" },
);

/** A picture that fails to come is tried again when it next nears the screen. @param {Element[]} frames */
async function draw(frames) {
  const names = frames.map((frame) => frame.getAttribute("data-game") ?? "");
  /** @type {Record<string, Sketch[]> | null} */
  const pictures = await ask(`pictures?${new URLSearchParams(names.map((name) => ["game", name]))}`).catch(() => null);
  if (!pictures) return;
  frames.forEach((frame, i) => {
    frame.replaceChildren(picture(pictures[names[i]]?.length ? pictures[names[i]] : DECK));
    watcher.unobserve(frame);
  });
}

/** @param {Tile} game */
function tile(game) {
  const frame = element("div", { class: "picture", "data-game": game.name });
  watcher.observe(frame);
  const words = [
    element("h3", {}, game.title),
    element("p", { class: "known" }, game.odds ?? ""),
    element("p", {}, game.about),
  ];
  const node = element("li", {}, element("a", { href: `?game=${game.name}` }, frame, ...words));
  tiles.push({ node, text: bare([game.title, game.name, game.family, ...game.aliases, game.about].join("|")) });
  return node;
}

function filter() {
  const words = input("search").value.split(/\s+/).map(bare);
  for (const { node, text } of tiles) node.hidden = !words.every((word) => text.includes(word));
  for (const family of $("families").querySelectorAll("section"))
    family.hidden = !family.querySelector("li:not([hidden])");
  const count = tiles.filter(({ node }) => !node.hidden).length;
  $("found").textContent = count ? `${count} ${count === 1 ? "game" : "games"}` : "No game matches. Try fewer words.";
}

export function showGallery() {
  $("kept").replaceChildren(...shelfItems());
  $("continue").hidden = !$("kept").children.length;
  if (tiles.length) return;
  channel.run(async (signal) => {
    /** @type {{ family: string, games: Tile[] }[]} */
    const families = await ask("gallery", undefined, signal);
    $("families").replaceChildren(
      ...families.map(({ family, games }) =>
        element("section", {}, element("h2", {}, family), element("ul", { class: "tiles" }, ...games.map(tile))),
      ),
    );
    filter();
  });
}

input("search").addEventListener("input", filter);
