// Choose the deal: by number, by example, or pasted. The form always shows what is on the table.

import { $, dialog, element, input, offer, select, textarea, wire } from "./dom.js";
import { go, link, rulesBody, UNPLAYED } from "./link.js";
import { ask, Channel } from "./server.js";
import { progressOf, shelfItems } from "./shelf.js";

/** @type {Record<string, string>} */
const EXAMPLES = { win: "One that can be won", loss: "One that can't", "no-move": "One with no move" };
const channel = new Channel($("deal-error"));
const pasting = new Channel($("paste-error"));
/** @type {Record<string, string>} */
let numberings = {};

/** @type {(deal: string, numbering: string) => void} */
function goToDeal(deal, numbering) {
  const wanted = { ...link, ...UNPLAYED, position: "", deal, numbering };
  go({ ...wanted, ...progressOf(wanted) });
}

function fillForm() {
  // A released link may name a numbering that is no longer offered for this game.
  const options = Object.entries({
    "": "ulam",
    ...(link.numbering && { [link.numbering]: link.numbering }),
    ...numberings,
  });
  offer("numbering", options, link.numbering);
  input("number").value = link.position ? "" : link.deal;
  $("numbering-label").hidden = options.length === 1;
}

/** The game on the table stays if there is no such deal. @type {(deal: string, numbering: string) => Promise<void>} */
async function pick(deal, numbering) {
  if (!link.position && deal === link.deal && numbering === link.numbering) return;
  const outcome = await channel.run(async (signal) => {
    await ask("table", { ...rulesBody(), number: deal, numbering: numbering || null }, signal);
    goToDeal(deal, numbering);
  });
  if (outcome === "failed") fillForm();
}

/** @param {string} where */
async function findExample(where) {
  $("looking").textContent = "Looking…";
  await channel.run(async (signal) =>
    goToDeal(String((await ask("example", { ...rulesBody(), where }, signal)).number), ""),
  );
  $("looking").textContent = "";
}

/** @param {Description} description */
export function setUpDeals(description) {
  numberings = description.numberings;
  const button = (/** @type {string} */ where) =>
    element("button", { click: () => findExample(where) }, EXAMPLES[where]);
  $("examples").replaceChildren(...description.examples.map(button));
}

export function showDeal() {
  channel.cancel();
  $("deal-error").textContent = "";
  fillForm();
  const program = link.numbering ? `${select("numbering").selectedOptions[0].text} deal` : "Deal";
  $("deal-name").textContent = link.position || link.edit ? "Your position" : `${program} ${link.deal}`;
  $("others").replaceChildren(...shelfItems().slice(0, 4));
}

const pickFromForm = () => pick(input("number").value.trim() || link.deal, select("numbering").value);
const nextDeal = () => goToDeal(/^\d+$/.test(link.deal) ? String(BigInt(link.deal) + 1n) : "1", link.numbering);

$("pick").addEventListener("change", pickFromForm);
wire({
  pick: pickFromForm,
  "next-deal": nextDeal,
  "ending-next": nextDeal,
  async "copy-link"() {
    // Browsers give the clipboard only to a secure page, which one on another machine is not.
    const copied = await navigator.clipboard?.writeText(location.href).then(
      () => true,
      () => false,
    );
    $("looking").textContent = copied ? "The link is copied." : "Copy the address from the address bar.";
  },
  paste() {
    dialog("paste-dialog").showModal();
    pasting.run(async (signal) => {
      $("paste-example").textContent = await ask("example-board", rulesBody(), signal);
    });
  },
  "paste-form": () =>
    pasting.run(async (signal) => {
      const position = await ask("position", { ...rulesBody(), text: textarea("pasted").value }, signal);
      dialog("paste-dialog").close();
      go({ ...UNPLAYED, position });
    }),
  "paste-cancel": () => dialog("paste-dialog").close(),
});
