// Ask the question, and show each answer as it comes.

import { chart } from "./chart.js";
import { $, element, offer, terms } from "./dom.js";
import { change, question, rules } from "./question.js";
import { Channel } from "./server.js";

const SECONDS = 20;
const QUESTIONS = { win: "Is it won?", "no-move": "No move at all?", passes: "How many passes?" };
const STATES = {
  idle: "",
  starting: "starting; the first run of a kind compiles, for up to a minute",
  running: "estimating…",
  stopped: "stopped",
  estimated: "estimate",
  exact: "exact",
};
const channel = new Channel($("odds-error"));
let players = [];

function enter(state) {
  $("answer").dataset.state = state;
  $("state").textContent = STATES[state];
  $("run").textContent = isBusy() ? "Stop" : "Run";
}

const isBusy = () => ["starting", "running"].includes($("answer").dataset.state);

export function offerQuestions(game) {
  players = game.players;
  const of = game.questions.includes(question.of) ? question.of : "win";
  change({ of, player: players.includes(question.player) ? question.player : "" }, { remember: false });
  offer($("of"), game.questions.map((key) => [key, QUESTIONS[key]]), question.of);
  const who = players.map((name) => [name, `${name} player`]);
  offer($("player"), [["", "all-seeing solver"], ...who], question.player);
  $("claim").value = question.claim;
}

export function clearOdds() {
  channel.cancel();
  for (const id of ["subject", "figure", "facts", "chart"]) $(id).replaceChildren();
  $("distribution").hidden = true;
  enter("idle");
}

export async function runOdds() {
  clearOdds();
  const hasPlayer = players.length > 0 && question.of === "win";
  $("player-label").hidden = !hasPlayer;
  const player = (hasPlayer && question.player) || null;
  const body = { ...rules(), of: question.of, player, claim: question.claim || null, seconds: SECONDS };
  enter("starting");
  const finished = await channel.run(async (_, lines) => {
    for await (const update of lines("page/odds", body)) show(update);
  });
  if (finished === false) enter("idle");
}

function show({ answer, is_last, subject, figure, rows, curve, distribution }) {
  enter(answer.method === "exact" ? "exact" : is_last ? "estimated" : "running");
  $("subject").textContent = subject;
  $("figure").textContent = figure;
  $("facts").replaceChildren(...terms(Object.entries(rows)));
  const hasCourse = curve.length > 1 && !distribution.length;
  $("chart").replaceChildren(...(hasCourse ? [chart(curve, answer.claim, $("chart").clientWidth)] : []));
  $("distribution").hidden = !distribution.length;
  const heading = [answer.question === "passes" ? "passes" : "score", "chance", "or fewer"];
  $("distribution").replaceChildren(
    element("tr", {}, ...heading.map((text) => element("th", {}, text))),
    ...distribution.map((row) => {
      const bar = element("div");
      bar.style.width = `${100 * row[3]}%`;
      return element("tr", {}, ...[...row.slice(0, 3), bar].map((cell) => element("td", {}, cell)));
    }),
  );
}

function ask() {
  change({ of: $("of").value, player: $("player").value, claim: $("claim").value.trim() });
  runOdds();
}

$("of").addEventListener("change", ask);
$("player").addEventListener("change", ask);
$("question").addEventListener("submit", (event) => {
  event.preventDefault();
  if (!isBusy() || $("claim").value.trim() !== question.claim) return ask();
  channel.cancel();
  enter("stopped");
});
addEventListener("pagehide", () => channel.cancel());
