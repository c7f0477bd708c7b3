// A card's name and its face. A card beyond the usual deck is `rank/suit`, in numbers.

import { element, shape } from "./dom.js";

export const UNKNOWN = "??";
export const JOKER = "JK";
const RANKS = "A23456789TJQK";
/** @type {Record<string, string>} */
const NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
/** @type {Record<string, string[]>} */
const SUITS = { C: ["clubs", "♣"], D: ["diamonds", "♦"], H: ["hearts", "♥"], S: ["spades", "♠"] };
// For each rank from the two, the heights of the pips in the side columns and in the middle one.
const PIPS = [
  [[], [0, 6]],
  [[], [0, 3, 6]],
  [[0, 6], []],
  [[0, 6], [3]],
  [[0, 3, 6], []],
  [[0, 3, 6], [1.5]],
  [
    [0, 3, 6],
    [1.5, 4.5],
  ],
  [[0, 2, 4, 6], [3]],
  [
    [0, 2, 4, 6],
    [1, 5],
  ],
];

const partsOf = (/** @type {string} */ code) =>
  code === JOKER ? ["0", "*"] : code.split(code.includes("/") ? "/" : "");
export const suitOf = (/** @type {string} */ code) => partsOf(code)[1];
export const rankOf = (/** @type {string} */ code) => RANKS.indexOf(partsOf(code)[0]) + 1 || Number(partsOf(code)[0]);
export const colourOf = (/** @type {string} */ code) => ("DH".includes(suitOf(code)) ? "red" : "black");

/** @param {string} code */
export function nameOf(code) {
  const [rank, suit] = partsOf(code);
  if (code === JOKER) return "joker";
  return code === UNKNOWN ? "unknown card" : `${NAMES[rank] ?? rank} of ${SUITS[suit]?.[0] ?? `suit ${suit}`}`;
}

/** `10♥` for the ten of hearts. @param {string} code */
export function shortName(code) {
  const [rank, suit] = partsOf(code);
  return suit in SUITS ? rank.replace("T", "10") + SUITS[suit][1] : code;
}

/** The code of a card typed as `10h`, `TH` or `10♥`. @param {string} text */
export function readCard(text) {
  const plain = text
    .toUpperCase()
    .replace(/\s|\uFE0E|\uFE0F/g, "")
    .replace(/^JOKER$/, JOKER)
    .replace(/^10(?!\/)/, "T")
    .replace(/^1(?=[^\d/])/, "A");
  return Object.entries(SUITS).reduce((code, [suit, [, symbol]]) => code.replace(symbol, suit), plain);
}

/** @type {(name: string, x: number, y: number, size: number) => SVGElement} */
const emblem = (name, x, y, size) =>
  shape("use", { href: `#art-${name}`, x: x - size / 2, y: y - size / 2, width: size, height: size });

/** @type {(kind: string, ...parts: SVGElement[]) => SVGElement} */
const drawing = (kind, ...parts) =>
  shape("svg", { class: kind, viewBox: "0 0 100 100", "aria-hidden": true }, ...parts);

/** What shows below the corner on a card that is large enough. @param {string} code */
function picture(code) {
  const [rank, suit] = partsOf(code);
  if ("JQK".includes(rank)) {
    const panel = shape("rect", { class: "court", x: 10, y: 3, width: 80, height: 91, rx: 7 });
    return [panel, emblem(rank, 50, 33, 52), emblem(suit, 50, 73, 30)];
  }
  if (rank === "A") return [emblem(suit, 50, 44, 58)];
  const [sides, middle] = PIPS[rankOf(code) - 2];
  const pip = (/** @type {number} */ x) => (/** @type {number} */ y) => emblem(suit, x, 14 + 11.3 * y, 22);
  return [...sides.map(pip(27)), ...sides.map(pip(73)), ...middle.map(pip(50))];
}

/** @param {string} code */
export function faceOf(code) {
  const [rank, suit] = partsOf(code);
  if (code === UNKNOWN) return [element("span", { class: "mystery" }, "?")];
  if (code === JOKER) {
    const corner = element("span", { class: "corner" }, element("span", { class: "ten" }, "JK"));
    return [corner, drawing("fine", emblem(JOKER, 50, 48, 76)), drawing("plain", emblem(JOKER, 50, 52, 76))];
  }
  if (!(suit in SUITS)) return [element("span", { class: "corner numbered" }, code)];
  const index = element("span", { class: rank === "T" ? "ten" : "" }, rank.replace("T", "10"));
  return [
    element("span", { class: "corner" }, index, drawing("suit", emblem(suit, 50, 50, 100))),
    drawing("fine", ...picture(code)),
    drawing("plain", emblem(suit, 50, 52, 72)),
  ];
}
