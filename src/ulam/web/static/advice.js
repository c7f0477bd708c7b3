// Fair advice: each move's chance, from what the player can see.

import { $, bar, element, input, wire } from "./dom.js";
import { inTurn, onNews, play } from "./game.js";
import { link, tableBody } from "./link.js";
import { showStep } from "./playing.js";
import { ask, Channel } from "./server.js";

/** @typedef {{ step: string, words: string, probability: number, chance: string, range: string }} Option */

const channel = new Channel($("advice-says"));
/** @type {{ from: number, steps: string[] }} The game as the last advice meant it to go on. */
let plan = { from: 0, steps: [] };

/** What is left of the plan, if the player has kept to it. @param {string[]} made */
const routeAfter = (made) =>
  made.length > plan.from && made.every((step, i) => step === plan.steps[i]) ? plan.steps.slice(made.length) : [];

/** @param {Option} option */
function row({ step, words, probability, chance, range }) {
  const point = () => showStep(step);
  const attributes = {
    "data-step": step,
    title: range,
    click: () => inTurn(() => play(step)),
    focus: point,
    pointerenter: point,
  };
  return element(
    "li",
    {},
    element("button", attributes, element("span", {}, words), element("strong", {}, chance), bar(probability)),
  );
}

/** @param {Frame} frame */
function advise({ asked, moves }) {
  channel.run(async (signal) => {
    if (!moves.length) throw new Error(asked ? "First name the card that has turned up." : "There is no move to make.");
    $("advice-says").textContent = "Thinking…";
    const made = link.moves.slice(0, link.at);
    /** @type {{ options: Option[], route: string[], note: string }} */
    const { options, route, note } = await ask("advice", { ...tableBody(made), route: routeAfter(made) }, signal);
    plan = { from: made.length, steps: [...made, ...route] };
    $("advice-says").textContent = note;
    $("options").replaceChildren(...options.map(row));
    showStep(route[0]);
  });
}

function dropAdvice() {
  channel.cancel();
  if ($("options").contains(document.activeElement)) $("advise").focus({ preventScroll: true });
  $("options").replaceChildren();
  $("advice-says").textContent = "";
}

export function clearAdvice() {
  plan = { from: 0, steps: [] };
  dropAdvice();
}

wire({ advise: () => inTurn(advise) });
input("always").addEventListener("change", () => input("always").checked && inTurn(advise));

onNews(({ frame, trouble }) => {
  if (!trouble) dropAdvice();
  if (frame?.moves.length && input("always").checked) advise(frame);
});
