// The games in play, which this browser keeps so that leaving one never loses it.

import { element } from "./dom.js";
import { link, parse, queryOf, UNPLAYED } from "./link.js";

const KEY = "ulam.games.1";
const MOST = 12;

/** @typedef {{ title: string, query: string }} Kept */

/** @returns {Kept[]} The latest first. */
function kept() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "[]");
  } catch {
    return []; // Storage is switched off. Links still hold each game.
  }
}

const dealOf = (/** @type {Link} */ shown) =>
  queryOf({ ...shown, ...UNPLAYED, of: "win", player: "", claim: "", vary: "" });

/** @type {(title: string, isOver: boolean) => void} */
export function shelve(title, isOver) {
  if (!link.moves.length && !link.position) return;
  const others = kept().filter(({ query }) => dealOf(parse(query)) !== dealOf(link));
  const games = isOver ? others : [{ title, query: queryOf(link) }, ...others];
  try {
    localStorage.setItem(KEY, JSON.stringify(games.slice(0, MOST)));
  } catch {
    // As above.
  }
}

/** The moves that were left on a deal. @param {Link} wanted */
export function progressOf(wanted) {
  const found = kept()
    .map(({ query }) => parse(query))
    .find((each) => dealOf(each) === dealOf(wanted));
  return found ? { moves: found.moves, at: found.at } : {};
}

/** List items for each game but the one on the table. */
export function shelfItems() {
  return kept().flatMap(({ title, query }) => {
    const game = parse(query);
    if (dealOf(game) === dealOf(link)) return [];
    const where = `${game.position ? "your position" : `deal ${game.deal}`}, move ${game.at}`;
    return element("li", {}, element("a", { href: query }, element("strong", {}, title), ` ${where}`));
  });
}
