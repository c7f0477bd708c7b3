// The card table: pick a deal, play it, or step through its solution.

import { drawDeck, drawTable } from "./board.js";
import { $ } from "./dom.js";
import { change, question, rules } from "./question.js";
import { Channel } from "./server.js";

const VERDICTS = {
  winnable: "Yes, this can still be won.",
  unwinnable: "No, this can't be won.",
  undecided: "Undecided: the search ran out of time or memory.",
};
const channel = new Channel($("table-error"));
let hasTable = true;
let history = []; // The positions so far. Each is a `start` and the `table` after its moves.
let solution = null; // While stepping: each step's words and table.
let lit = {};

const say = (text) => ($("say").textContent = text);
const step = () => $("step").valueAsNumber;
const table = () => (solution ? solution[step()].table : history.at(-1).table);

function draw() {
  $("playing").hidden = !history.length || solution !== null;
  $("stepping").hidden = solution === null;
  if (!history.length) return;
  $("undo").ariaDisabled = history.length === 1;
  drawTable(table(), { peek: $("peek").checked, lit, actionFor: solution ? () => null : actionFor });
}

function arrive(words) {
  lit = {};
  const ending = table().won ? "The game is won!" : table().legal.length ? "" : "No move is left.";
  say(`${words} ${ending}`.trim());
  draw();
}

const isStockMove = (move) => move.from === "S" || move.to === "S";

function movesOf(pile, count) {
  const lifts = (move) => move.from === pile && move.cards.length === count && !isStockMove(move);
  return table().legal.filter(pile === "S" ? isStockMove : lifts);
}

function actionFor(pile, count) {
  const { chosen } = lit;
  const landing = chosen && count === 1 && movesOf(chosen.pile, chosen.count).find((move) => move.to === pile);
  if (landing) return () => play(landing);
  const moves = movesOf(pile, count);
  if (!moves.length) return null;
  const onlyCells = moves.every((move) => move.to[0] === "C");
  if (moves.length === 1 || onlyCells) return () => play(moves[0]);
  return () => {
    const again = chosen?.pile === pile && chosen.count === count;
    lit = again ? {} : { chosen: { pile, count }, targets: moves.map((move) => move.to) };
    say(again ? "" : "Choose where it goes.");
    draw();
  };
}

const play = (move) =>
  channel.run(async (post) => {
    const { start, table: before } = history.at(-1);
    const body = { ...rules(), deal: start, moves: [...before.moves, move] };
    history.push({ start, table: await post("api/play", body) });
    arrive("");
  });

async function layOut(post, deal, words) {
  history = [{ start: deal, table: await post("api/play", { ...rules(), deal }) }];
  solution = null;
  arrive(words);
}

async function working(words, task) {
  say(words);
  if ((await channel.run(task)) === false) say("");
}

function dealCards(which, words) {
  return working(which.where ? "Looking…" : "", async (post) => {
    const dealt = await post("api/deal", { ...rules(), ...which });
    // Long numbers lose digits in JSON, so a typed one is kept as typed.
    change({ deal: which.number ?? String(dealt.number), numbering: dealt.numbering ?? "" }, { remember: false });
    [$("number").value, $("numbering").value] = [question.deal, question.numbering];
    if (hasTable) return layOut(post, dealt.deal, `Deal ${question.deal}${words}`);
    say(`Deal ${question.deal}${words}`);
    drawDeck(dealt.deal.deck);
  });
}

const dealNumber = (number, numbering) =>
  dealCards({ number, numbering: numbering || null }, hasTable ? ". Pick a card to move it." : ", first card first.");

export function clearTable() {
  channel.cancel();
  [history, solution] = [[], null];
  $("board").replaceChildren();
  say("");
  draw();
}

export function showDeal(game) {
  hasTable = game.has_table;
  $("paste").hidden = $("numbering-label").hidden = !hasTable;
  document.querySelector('[data-where="no-move"]').hidden = !game.questions.includes("no-move");
  clearTable();
  dealNumber(question.deal, question.numbering);
}

function goTo(index) {
  $("step").value = index;
  $("back").ariaDisabled = step() === 0;
  $("forward").ariaDisabled = step() === solution.length - 1;
  arrive(step() ? `Step ${step()} of ${solution.length - 1}: ${solution[step()].words}.` : solution[0].words);
}

const position = () => ({ ...rules(), deal: table().deal });

const clicks = {
  undo() {
    channel.cancel();
    if (history.length > 1) history.pop();
    arrive("");
  },
  hint: () =>
    working("Thinking…", async (post) => {
      const { verdict, best, words } = await post("api/hint", { ...position(), seconds: 4 });
      if (!best) return say(table().won ? "The game is won!" : VERDICTS[verdict].replace("No, t", "T"));
      const chosen = { pile: best.from, count: best.cards.length };
      lit = isStockMove(best) ? { targets: ["S"] } : { chosen, targets: [best.to] };
      say(`Hint: ${words}.`);
      draw();
    }),
  winnable: () => working("Thinking…", async (post) => say(VERDICTS[(await post("api/solve", position())).verdict])),
  solve: () =>
    working("Thinking…", async (post) => {
      const { verdict, steps } = await post("page/steps", position());
      if (!steps.length) return say(table().won ? "The game is won!" : VERDICTS[verdict].replace("No, t", "T"));
      const ending = verdict === "winnable" ? "A win" : "This can't be won. The best play ends";
      solution = [{ words: `${ending} in ${steps.length} moves. The arrow keys step too.`, table: table() }, ...steps];
      $("step").max = steps.length;
      goTo(0);
      $("forward").focus();
    }),
  back: () => goTo(step() - 1),
  forward: () => goTo(step() + 1),
  "take-over"() {
    if (step()) history.push({ start: table().deal, table: { ...table(), moves: [] } });
    solution = null;
    arrive("Your move.");
    $("undo").focus();
  },
  "next-deal": () => dealNumber(/^\d+$/.test(question.deal) ? String(BigInt(question.deal) + 1n) : "1", question.numbering),
};
for (const [id, action] of Object.entries(clicks)) $(id).addEventListener("click", action);

const EXAMPLES = { win: "can be won", loss: "can't be won", "no-move": "has no move" };
for (const button of document.querySelectorAll("[data-where]")) {
  const { where } = button.dataset;
  button.addEventListener("click", () => dealCards({ where }, ` is the first that ${EXAMPLES[where]}.`));
}
$("step").addEventListener("input", () => goTo(step()));
$("peek").addEventListener("change", draw);
$("pick").addEventListener("submit", (event) => {
  event.preventDefault();
  dealNumber($("number").value.trim(), $("numbering").value);
});
$("paste-form").addEventListener("submit", (event) => {
  event.preventDefault();
  working("", (post) => layOut(post, $("position").value, "Your position."));
  $("cards").scrollIntoView();
});
$("felt").addEventListener("keydown", ({ key, target }) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (solution && by && target !== $("step")) goTo(step() + by);
  if (key === "Escape" && history.length && !solution) arrive("");
});
addEventListener("resize", draw);
