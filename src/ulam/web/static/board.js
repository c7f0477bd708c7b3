// Draw piles on the table. It knows no rule. Each card keeps its element, so a move slides.

import { colourOf, faceOf, nameOf, UNKNOWN } from "./cards.js";
import { $, element } from "./dom.js";
import { measure } from "./geometry.js";

const SLIDE_MILLISECONDS = 260;
/** @type {(keyof Marks)[]} */
const MARKS = ["chosen", "target", "hinted", "asked"];
/** @type {Record<string, string>} */
const SIGNS = { stock: "↻", cell: "", foundation: "⌂", hole: "⌂", discard: "⌂" };

/** @typedef {{ code: string, node: HTMLElement, face?: string }} Drawn */
/** @type {Map<string, { pile: Pile, slot: HTMLElement, count: HTMLElement, cards: Drawn[] }>} */
const spots = new Map();
/** @type {{ piles: Piles, marks: Marks, peek: boolean }} */
const shown = { piles: {}, marks: {}, peek: false };

const spotOf = (/** @type {string} */ name) =>
  /** @type {NonNullable<ReturnType<typeof spots.get>>} */ (spots.get(name));
export const pileOf = (/** @type {string} */ name) => spotOf(name).pile;
export const stackOf = (/** @type {string} */ name) => shown.piles[name] ?? { cards: [], down: 0 };
export const pilesInOrder = () => [...spots.values()].map(({ pile }) => pile);

/** The elements of some top cards, bottom first, or else the empty place. @param {Grip} grip */
export function nodesOf({ pile, count }) {
  const { cards, slot } = spotOf(pile);
  return cards.length ? cards.slice(-count).map(({ node }) => node) : [slot];
}

/** @param {EventTarget | null} target @returns {Grip | null} */
export function gripAt(target) {
  const node = target instanceof Element && target.closest("[data-pile]");
  return node instanceof HTMLElement ? { pile: node.dataset.pile ?? "", count: Number(node.dataset.count) } : null;
}

/** @param {Pile[]} piles */
export function setTable(piles) {
  spots.clear();
  Object.assign(shown, { piles: {}, marks: {} });
  for (const pile of piles.toSorted((a, b) => a.y - b.y || a.x - b.x)) {
    const attributes = { "data-pile": pile.name, "data-count": 1, tabindex: -1, "aria-label": `${pile.title}, empty` };
    const isStepped = pile.covered_by.length || piles.some(({ covered_by: covers }) => covers.includes(pile.name));
    const isGone = (pile.kind === "place" || isStepped) && pile.takes === "nothing";
    const slot = element("button", { ...attributes, class: isGone ? "slot gone" : "slot" }, SIGNS[pile.kind] ?? "");
    spots.set(pile.name, { pile, slot, count: element("span", { class: "count", "aria-hidden": true }), cards: [] });
  }
  $("board").replaceChildren(...[...spots.values()].flatMap(({ slot, count }) => [slot, count]));
}

/** Hand the elements of cards that have left their piles to the same cards where they are now. */
function reassign() {
  /** @type {Drawn[]} */
  const loose = [];
  for (const [name, spot] of spots) {
    const firstChange = spot.cards.findIndex(({ code }, height) => code !== stackOf(name).cards[height]);
    if (firstChange >= 0) loose.push(...spot.cards.splice(firstChange));
  }
  for (const [name, spot] of spots) {
    let isOverSliding = false;
    for (const code of stackOf(name).cards.slice(spot.cards.length)) {
      const index = loose.findIndex((each) => each.code === code);
      const [card] =
        index < 0 ? [{ code, node: element("button", { class: "card", tabindex: -1 }) }] : loose.splice(index, 1);
      if (index < 0) $("board").append(card.node);
      else isOverSliding ||= card.node.dataset.pile !== name;
      if (isOverSliding) raise(card.node);
      spot.cards.push(card);
    }
  }
  for (const { node } of loose) node.remove();
}

/** Keep a card above the others while it slides. @param {HTMLElement} node */
export function raise(node) {
  node.classList.add("sliding");
  setTimeout(() => node.classList.remove("sliding"), SLIDE_MILLISECONDS);
}

/** @type {(card: Drawn, pile: Pile, height: number) => void} */
function dress(card, pile, height) {
  const { cards, down } = stackOf(pile.name);
  const { code, node } = card;
  const [count, isDown] = [cards.length - height, height < down && !pile.shown.includes(height)];
  const isInSight = pile.shows === "spread" || count <= pile.fan;
  const isBack = isDown && !(shown.peek && isInSight && code !== UNKNOWN && pile.kind !== "stock");
  const face = isBack || !(isInSight || count <= pile.fan + 1 || node.matches(".sliding")) ? "" : code;
  if (face !== card.face) node.replaceChildren(...(face ? faceOf(face) : []));
  card.face = face;
  Object.assign(node.dataset, {
    pile: pile.name,
    count,
    card: isBack ? "" : code,
    colour: isBack ? "" : colourOf(code),
  });
  node.classList.toggle("back", isBack);
  node.classList.toggle("peeked", isDown && !isBack);
  node.classList.toggle("buried", !isInSight);
  const size = pile.shows !== "spread" && cards.length > 1 ? `, ${cards.length} cards` : "";
  node.setAttribute("aria-label", `${isBack ? "face-down card" : nameOf(code)}, ${pile.title}${size}`);
  node.setAttribute("aria-hidden", String(!isInSight));
}

/** @type {(node: HTMLElement, spot: { x: number, y: number }, layer: number) => void} */
function put(node, { x, y }, layer) {
  node.style.setProperty("--layer", String(layer));
  if (!node.matches(".dragged")) node.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px)`;
}

/** @param {Partial<typeof shown>} changes */
export function draw(changes = {}) {
  Object.assign(shown, changes);
  const board = $("board");
  if (!spots.size || !board.clientWidth) return;
  const geometry = measure(pilesInOrder(), board.clientWidth, board.clientHeight);
  const focus = gripAt(document.activeElement);
  board.style.setProperty("--width", `${geometry.cardWidth}px`);
  board.style.setProperty("--height", `${geometry.cardHeight}px`);
  board.classList.toggle("small", geometry.isSmall);
  reassign();
  let layer = 1;
  for (const { pile, slot, count, cards } of spots.values()) {
    const places = geometry.spots(pile, cards.length, shown.peek ? 0 : stackOf(pile.name).down);
    put(slot, geometry.origin(pile), 0);
    slot.setAttribute("aria-hidden", String(cards.length > 0));
    cards.forEach((card, height) => {
      dress(card, pile, height);
      put(card.node, places[height], layer++);
    });
    const isCounted = pile.shows !== "spread" && !pile.is_home && pile.name !== "W";
    count.textContent = isCounted && cards.length > 1 ? String(cards.length) : "";
    put(count, geometry.origin(pile), layer++);
  }
  mark();
  board.dispatchEvent(new CustomEvent("drawn", { detail: focus }));
}

function mark() {
  for (const name of MARKS) {
    for (const node of $("board").querySelectorAll(`.${name}`)) node.classList.remove(name);
    for (const grip of shown.marks[name] ?? []) {
      for (const node of nodesOf(grip).slice(0, name === "asked" ? 1 : undefined)) node.classList.add(name);
    }
  }
}

new ResizeObserver(() => draw()).observe($("board"));
