// Keep the page in step with its link.

import "./keys.js";
import { clearAdvice } from "./advice.js";
import { setUpDeals, showDeal } from "./deals.js";
import { $ } from "./dom.js";
import { openEditor, setUpEditor } from "./editor.js";
import { showGallery } from "./gallery.js";
import { go, link, parse, rulesBody } from "./link.js";
import { clearOdds, setUpOdds } from "./odds.js";
import { showRules } from "./rules.js";
import { ask, Channel } from "./server.js";
import { clearSolver } from "./solver.js";
import { leaveTable, openDeck, openGame, setUpTable } from "./table.js";

const channel = new Channel($("page-error"));
/** @type {{ rules: string, question: string, description: Description } | null} */
let shown = null;

/** @param {Description} description */
function setUp(description) {
  document.title = `${description.title}: what are the odds?`;
  $("title").textContent = description.title + (Object.keys(link.set).length ? ", changed" : "");
  setUpTable(description);
  setUpDeals(description);
  if (description.table) setUpEditor(description.table);
}

/** @param {AbortSignal} signal */
async function showGame(signal) {
  const rules = JSON.stringify(rulesBody());
  const question = JSON.stringify([rules, link.of, link.player, link.claim, link.vary]);
  if (question !== shown?.question) clearOdds();
  /** @type {Description} */
  const description = rules === shown?.rules ? shown.description : await ask("rules", rulesBody(), signal);
  const mode = description.table ? (link.edit ? "editing" : "playing") : "deck";
  Object.assign($("game"), { hidden: false }).dataset.mode = mode;
  $("gallery").hidden = $("unused").hidden = true;
  if (rules !== shown?.rules) setUp(description);
  showRules(description);
  showDeal();
  ({ editing: openEditor, playing: openGame, deck: openDeck })[mode]();
  if (question !== shown?.question) setUpOdds(description);
  shown = { rules, question, description };
}

async function followLink() {
  leaveTable();
  clearAdvice();
  clearSolver();
  const outcome = await channel.run(async (signal) => link.game && showGame(signal));
  if (outcome === "cancelled" && shown) shown.question = "";
  if (link.game && outcome !== "failed") return;
  shown = null;
  clearOdds();
  [$("game").hidden, $("gallery").hidden] = [true, false];
  document.title = "ulam: what are the odds?";
  showGallery();
}

addEventListener("popstate", followLink);
addEventListener("click", (event) => {
  const anchor = event.target instanceof Element && event.target.closest("a");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(parse(anchor.search));
  scrollTo(0, 0);
});
followLink();
