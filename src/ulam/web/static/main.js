// Keep the rules, the odds and the table in step with the question.

import { $, offer } from "./dom.js";
import { clearOdds, offerQuestions, runOdds } from "./odds.js";
import { change, changeGame, question, readAddress, rules } from "./question.js";
import { buildForm, markChanges, showRules } from "./rules.js";
import { Channel } from "./server.js";
import { clearTable, showDeal } from "./table.js";

const channel = new Channel($("rules-error"));

function refresh({ newForm }) {
  clearOdds();
  clearTable();
  return channel.run(async (post) => {
    if (newForm) {
      const unchanged = await post("page/rules", { game: question.game });
      $("game").value = unchanged.name;
      document.title = `${unchanged.name}: what are the odds?`;
      showRules(unchanged);
      buildForm(unchanged.fields, changeRules);
    }
    markChanges();
    const game = await post("page/rules", rules());
    showRules(game);
    offerQuestions(game);
    runOdds();
    showDeal(game);
  });
}

function changeRules(set) {
  change({ set });
  refresh({ newForm: false });
}

function followAddress() {
  readAddress();
  refresh({ newForm: true });
}

$("game").addEventListener("change", () => {
  changeGame($("game").value);
  refresh({ newForm: true });
});
$("reset").addEventListener("click", () => {
  change({ set: {} });
  refresh({ newForm: true });
});
$("fields").addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", followAddress);

const games = await (await fetch("api/games")).json();
offer($("game"), games.map(({ name }) => [name, name]), "");
followAddress();
