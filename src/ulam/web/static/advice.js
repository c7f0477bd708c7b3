// Fair advice: each move's chance, from what the player can see.

import { $, bar, element, input, wire } from "./dom.js";
import { inTurn, onNews, play } from "./game.js";
import { link, tableBody } from "./link.js";
import { showStep } from "./playing.js";
import { ask, Channel } from "./server.js";

/** @typedef {{ step: string, words: string, probability: number, chance: string, range: string }} Option */

const channel = new Channel($("advice-says"));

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
    /** @type {{ options: Option[], note: string }} */
    const { options, note } = await ask("advice", tableBody(link.moves.slice(0, link.at)), signal);
    $("advice-says").textContent = note;
    $("options").replaceChildren(...options.map(row));
    showStep(options[0]?.step);
  });
}

export function clearAdvice() {
  channel.cancel();
  if ($("options").contains(document.activeElement)) $("advise").focus({ preventScroll: true });
  $("options").replaceChildren();
  $("advice-says").textContent = "";
}

wire({ advise: () => inTurn(advise) });
input("always").addEventListener("change", () => input("always").checked && inTurn(advise));

onNews(({ frame, trouble }) => {
  if (!trouble) clearAdvice();
  if (frame?.moves.length && input("always").checked) advise(frame);
});
