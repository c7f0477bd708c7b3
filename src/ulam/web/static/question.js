// The question, which lives in the address bar so that a link repeats it.

const DEFAULTS = { game: "klondike", of: "win", player: "", claim: "", deal: "1", numbering: "" };

export const question = {};

export function readAddress() {
  const given = new URLSearchParams(location.search);
  for (const [key, value] of Object.entries(DEFAULTS)) question[key] = given.get(key) ?? value;
  question.set = Object.fromEntries(given.getAll("set").map((text) => text.split(/=(.*)/s, 2)));
}

export function change(values, { remember = true } = {}) {
  Object.assign(question, values);
  const address = new URLSearchParams();
  for (const [key, value] of Object.entries(DEFAULTS)) {
    if (key === "game" || question[key] !== value) address.set(key, question[key]);
  }
  for (const [key, value] of Object.entries(question.set)) address.append("set", `${key}=${value}`);
  const search = `?${address}`.replaceAll("%3D", "=");
  if (search !== location.search) history[remember ? "pushState" : "replaceState"](null, "", search);
}

export const changeGame = (game) => change({ ...DEFAULTS, game, set: {} });

export const rules = () => ({ game: question.game, set: question.set });
