// A position while it is being entered. The server judges it when it is done.

import { rankOf, suitOf, UNKNOWN } from "./cards.js";

export class Draft {
  /** @param {Table} table @param {{ piles: Piles, base: number, pass: number }} from */
  constructor(table, { piles, base, pass }) {
    this.table = table;
    /** @type {Piles} */
    this.piles = structuredClone(
      Object.fromEntries(table.piles.map(({ name }) => [name, piles[name] ?? table.blank[name]])),
    );
    this.base = base;
    this.pass = pass;
  }

  toJSON() {
    return { piles: this.piles, base: this.base, pass: this.pass };
  }

  get unused() {
    const left = [...this.table.pack];
    for (const code of Object.values(this.piles).flatMap(({ cards }) => cards)) {
      if (left.includes(code)) left.splice(left.indexOf(code), 1);
    }
    return left;
  }

  /** The first face-up card that is still unknown, in this order of piles. @param {Pile[]} order @returns {Grip | undefined} */
  nextUnknown(order) {
    return order.flatMap(({ name, shows, kind, shown }) => {
      const { cards, down } = this.piles[name];
      const isInSight = (/** @type {number} */ at) =>
        (at >= down || shown.includes(at)) && (shows === "spread" || at === cards.length - 1);
      const height = cards.findIndex((code, at) => code === UNKNOWN && isInSight(at));
      return height < 0 || kind === "discard" ? [] : { pile: name, count: cards.length - height };
    })[0];
  }

  /** Name the card at a place if it is unknown, or else add one. @type {(pile: Pile, count: number, code: string) => void} */
  put(pile, count, code) {
    const { cards } = this.piles[pile.name];
    if (pile.kind === "foundation" && this.table.sequences.length) {
      this.#buildUpTo(pile, code);
    } else if (pile.ranks.length) {
      const height = pile.takes === "whole_suit" ? pile.ranks.length : pile.ranks.indexOf(rankOf(code)) + 1;
      this.#lay(pile, pile.ranks.slice(0, height), code);
    } else if (this.table.taken_out.includes(rankOf(code)) && pile.kind !== "stock") {
      cards.splice(-count, 1);
      this.#pileOfKind("discard")?.cards.push(code);
    } else if (cards.at(-count) === UNKNOWN || (cards.length && pile.is_single)) {
      cards[cards.length - count] = code;
    } else {
      cards.push(code);
    }
  }

  /** A foundation's top card stands for all those beneath it. @type {(pile: Pile, code: string) => void} */
  #buildUpTo(pile, code) {
    const stack = this.piles[pile.name];
    if (this.table.has_base && stack.cards[0] === UNKNOWN) this.base = rankOf(code);
    const ranks = this.table.sequences.find((each) => each.includes(rankOf(code))) ?? [];
    const order = [...ranks.slice(this.base - 1), ...ranks.slice(0, this.base - 1)];
    const built = pile.takes === "whole_suit" ? order.reverse() : order.slice(0, order.indexOf(rankOf(code)) + 1);
    this.#lay(pile, built, code);
  }

  /** These ranks, in the card's suit. @type {(pile: Pile, ranks: number[], code: string) => void} */
  #lay(pile, ranks, code) {
    const suit = this.table.pack.filter((each) => suitOf(each) === suitOf(code));
    this.piles[pile.name].cards = ranks.flatMap((rank) => suit.find((each) => rankOf(each) === rank) ?? []);
  }

  /** @param {Pile} pile */
  addFaceDown(pile) {
    const stack = this.piles[pile.name];
    if (pile.is_single && stack.cards.length) return;
    stack.cards.unshift(UNKNOWN);
    stack.down++;
  }

  /** @param {string} kind */
  #pileOfKind(kind) {
    return this.piles[this.table.piles.find((pile) => pile.kind === kind)?.name ?? ""];
  }

  /** Cards that lie nowhere else are out of play or in the stock, and each pile shows as it must. */
  settle() {
    const sinks = ["discard", "hole", "stock"].flatMap((kind) => this.#pileOfKind(kind) ?? []);
    let spare = this.table.pack.length - Object.values(this.piles).flatMap(({ cards }) => cards).length;
    for (const { cards } of sinks) {
      for (; spare > 0; spare--) cards.unshift(UNKNOWN);
      for (; spare < 0 && cards.includes(UNKNOWN); spare++) cards.splice(cards.indexOf(UNKNOWN), 1);
    }
    for (const { name, shows, covered_by: covers } of this.table.piles) {
      const stack = this.piles[name];
      const size = stack.cards.length;
      const isCovered = covers.some((cover) => this.piles[cover].cards.length);
      /** @type {Record<string, number>} */
      const down = { backs: size, top_card: size - 1 };
      const covered = isCovered ? Math.min(size, this.table.blank[name].down) : 0;
      stack.down = Math.max(0, down[shows] ?? Math.max(covered, Math.min(stack.down, size - 1)));
    }
  }
}
