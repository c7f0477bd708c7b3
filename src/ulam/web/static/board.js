// Draw a table. It knows no rule: a card can be picked only if the referee listed a move for it.

import { $, element } from "./dom.js";

const SUITS = { C: ["♣", "clubs"], D: ["♦", "diamonds"], H: ["♥", "hearts"], S: ["♠", "spades"] };
const RANKS = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
const AREAS = { S: "stock", W: "waste", R: "reserve", C: "cell", H: "hole", F: "foundation" };
const NARROWEST_CARD = 33;

function cardNode(tag, code, classes) {
  // A card beyond the usual deck is rank/suit, in numbers.
  const [rank, suit] = code.includes("/") ? code.split("/") : [code[0], code[1]];
  const [symbol, suitName] = SUITS[suit] ?? [`/${suit}`, `suit ${suit}`];
  const kind = suit in SUITS ? ("DH".includes(suit) ? "red" : "") : "numbered";
  const mark = `${symbol}\uFE0E`;
  const corner = [rank.replace("T", "10"), mark].map((text) => element("span", {}, text));
  return element(
    tag,
    { class: `card ${kind} ${classes}`, "data-card": code, "aria-label": `${RANKS[rank] ?? rank} of ${suitName}` },
    element("span", { class: "corner" }, ...corner),
    element("span", { class: "pip" }, suit in SUITS ? mark : rank),
  );
}

const pileName = (name) => `${AREAS[name[0]] ?? "column"} ${name.slice(1)}`.trim();

function setColumns(wanted) {
  const most = Math.max(7, Math.floor($("board").clientWidth / NARROWEST_CARD));
  const rows = Math.ceil(wanted / Math.min(most, 13));
  $("board").style.setProperty("--columns", Math.max(7, Math.ceil(wanted / rows)));
  return Math.ceil(wanted / rows);
}

export function drawDeck(codes) {
  setColumns(13);
  $("board").replaceChildren(spread(codes, ""));
}

function spread(codes, classes) {
  const cards = codes.map((code) => cardNode("div", code, classes));
  for (const card of cards) card.setAttribute("role", "img");
  return element("div", { class: "spread" }, ...cards);
}

// `lit` has the `chosen` cards ({ pile, count }) and the `targets` (pile names) to mark.
// `actionFor(pile, count)` gives what a click on so many top cards does, or nothing.
export function drawTable(table, { peek, lit, actionFor }) {
  const hadFocus = document.activeElement.closest?.(".pile")?.dataset.pile;

  function slot(name, index) {
    const pile = table.piles[name];
    const count = Math.max(1, pile.length - index);
    const action = actionFor(name, count);
    const tag = action ? "button" : "div";
    const isDown = index < (table.hidden[name] ?? 0);
    const marks = [
      lit.chosen?.pile === name && count <= lit.chosen.count && "chosen",
      lit.targets?.includes(name) && count === 1 && "target",
    ].filter(Boolean).join(" ");
    let node;
    if (!pile.length) {
      node = element(tag, { class: `card empty ${marks}`, "aria-label": "empty" }, name === "S" && action ? "↻" : "");
    } else if (isDown && (!peek || name === "S")) {
      node = element(tag, { class: `card down ${marks}`, "aria-label": "face down" });
    } else {
      node = cardNode(tag, pile[index], `${marks} ${isDown ? "peeked" : ""}`);
    }
    node.setAttribute("aria-label", `${node.getAttribute("aria-label")}, ${pileName(name)}`);
    if (action) node.addEventListener("click", action);
    else node.setAttribute("role", "img");
    return node;
  }

  function pileNode(name) {
    const size = table.piles[name].length;
    const isColumn = name[0] === "T";
    const shown = isColumn && size ? [...Array(size).keys()] : [Math.max(0, size - 1)];
    const caption = isColumn ? [element("small", { "aria-hidden": true }, name.slice(1))] : [];
    return element("div", { class: "pile", "data-pile": name }, ...caption, ...shown.map((i) => slot(name, i)));
  }

  const named = (letter) => Object.keys(table.piles).filter((name) => name[0] === letter);
  const areas = Object.entries(AREAS).filter(([letter]) => named(letter).length).map(([letter, title]) => {
    const names = named(letter);
    const caption = names.length > 1 ? `${title}s` : `${title} ${table.piles[names[0]].length}`;
    const piles = element("div", { class: "piles" }, ...names.map(pileNode));
    return element("div", { class: "area" }, element("small", {}, caption.replace("reserves", "reserve")), piles);
  });
  const rows = [element("div", { class: "row top" }, ...areas)];
  const columns = named("T");
  const perRow = setColumns(columns.length || 8);
  // The gaps between the areas take about half a card.
  const above = Object.keys(table.piles).length - columns.length + 0.4;
  if (above > perRow && above < 11) $("board").style.setProperty("--columns", above);
  for (let first = 0; first < columns.length; first += perRow) {
    rows.push(element("div", { class: "row" }, ...columns.slice(first, first + perRow).map(pileNode)));
  }
  for (const [name, title] of [["S", "stock, next card first"], ["W", "waste, top card first"], ["R1", "reserve, top card first"]]) {
    if (peek && table.piles[name]?.length > (name === "S" ? 0 : 1)) {
      const cards = spread([...table.piles[name]].reverse(), "peeked");
      rows.push(element("div", { class: "row" }, element("div", { class: "area" }, element("small", {}, title), cards)));
    }
  }
  $("board").replaceChildren(...rows);
  if (hadFocus) keepFocus(hadFocus);
}

function keepFocus(pile) {
  const wishes = ["button.target", `[data-pile="${pile}"] button:last-child`, "button"];
  const found = wishes.map((wish) => $("board").querySelector(wish)).find(Boolean);
  (found ?? $("undo")).focus({ preventScroll: true });
}
