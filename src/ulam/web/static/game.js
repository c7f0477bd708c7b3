// The game in play. The server's referee judges each step, and whatever the player does waits its turn.

import { amend, link, tableBody } from "./link.js";
import { ask, messageOf } from "./server.js";

/** @type {{ frame: Frame | null }} The last that the referee confirmed. */
export const game = { frame: null };

/** @typedef {{ piles?: Piles, frame?: Frame, trouble?: string }} News */
/** @type {((news: News) => void)[]} */
const listeners = [];
/** @type {Map<string, Frame>} By the steps that lead to each. */
const frames = new Map();
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let deal = new AbortController();

/** `piles` come at once with a move, and its `frame` when the referee has seen it. */
export const onNews = (/** @type {(news: News) => void} */ listener) => listeners.push(listener);

const tell = (/** @type {News} */ news) => listeners.forEach((listener) => listener(news));

/** @param {() => unknown} action */
function enqueue(action) {
  const { signal } = deal;
  queue = queue
    .then(() => signal.aborted || action())
    .catch((error) => signal.aborted || tell({ piles: game.frame?.piles, trouble: messageOf(error) }));
}

/** Do something once all that came before it is done, unless the deal has changed. */
export const inTurn = (/** @type {(frame: Frame) => unknown} */ action) =>
  enqueue(() => game.frame && action(game.frame));

/** @param {string[]} steps */
async function frameAfter(steps) {
  /** @type {Frame} */
  const frame = frames.get(steps.join(".")) ?? (await ask("table", tableBody(steps), deal.signal));
  if (!frame.refusal) frames.set(steps.join("."), frame);
  return frame;
}

/** Show the game after `at` of the `moves`, the rest of which wait for Redo. */
export async function showAt(/** @type {number} */ at, moves = link.moves) {
  const frame = await frameAfter(moves.slice(0, Math.max(0, at)));
  game.frame = frame;
  amend({ moves: frame.refusal ? moves.slice(0, frame.at) : moves, at: frame.at });
  const trouble = frame.refusal ? `Move ${frame.at + 1} of this link can't be made. ${frame.refusal}` : undefined;
  tell({ piles: frame.piles, frame, trouble });
}

/** Attempt a step, in its turn. Resolves to whether it was legal. @param {string} step */
export async function play(step) {
  const before = /** @type {Frame} */ (game.frame);
  const steps = [...link.moves.slice(0, before.at), step];
  const moves = link.moves[before.at] === step ? link.moves : steps;
  const offer = before.moves.find((each) => each.step === step);
  if (offer) {
    amend({ moves, at: steps.length });
    tell({ piles: { ...before.piles, ...offer.after } });
  }
  const { refusal } = await frameAfter(steps);
  if (refusal) tell({ piles: before.piles, trouble: refusal });
  else await showAt(steps.length, moves);
  return !refusal;
}

/** Drop the game, with all that waits to be done in it. */
export function close() {
  deal.abort();
  deal = new AbortController();
  game.frame = null;
  frames.clear();
}

/** Lay out the game that the link holds. */
export function open() {
  close();
  enqueue(() => showAt(link.at));
}
