// The address bar holds the rules, the deal, the moves and the question, so a link repeats them.

const TEXTS = {
  game: "",
  rules: "",
  deal: "1",
  numbering: "",
  position: "",
  edit: "",
  of: "win",
  player: "",
  claim: "",
  vary: "",
};
// Browsers ignore a page that rewrites its address over 100 times in 10 seconds.
const BURST = { writes: 50, milliseconds: 10_000, pause: 300 };

/** @returns {Link} */
export function parse(/** @type {string} */ query) {
  const given = new URLSearchParams(query);
  const texts = Object.fromEntries(Object.entries(TEXTS).map(([key, usual]) => [key, given.get(key) ?? usual]));
  const moves = given.get("moves")?.split(".").filter(Boolean) ?? [];
  const at = Number(given.get("at") ?? moves.length);
  return {
    ...TEXTS,
    ...texts,
    game: given.get("game") ?? (Object.keys(TEXTS).some((key) => given.has(key)) || given.has("set") ? "klondike" : ""),
    set: Object.fromEntries(given.getAll("set").map((text) => [...text.split(/=(.*)/s, 2), ""])),
    moves,
    at: Number.isInteger(at) && at >= 0 && at < moves.length ? at : moves.length,
  };
}

export const link = parse(location.search);

/** @param {Link} shown */
export function queryOf(shown) {
  const query = new URLSearchParams();
  for (const key of /** @type {(keyof TEXTS)[]} */ (Object.keys(TEXTS))) {
    if (shown[key] !== TEXTS[key]) query.set(key, shown[key]);
  }
  for (const [key, value] of Object.entries(shown.set)) query.append("set", `${key}=${value}`);
  if (shown.at < shown.moves.length) query.set("at", String(shown.at));
  if (shown.moves.length) query.set("moves", shown.moves.join("."));
  return `?${query}`.replaceAll("%3D", "=");
}

/** @type {number[]} */
let recentWrites = [];
let pending = 0;

function write() {
  clearTimeout(pending);
  pending = 0;
  recentWrites = [...recentWrites.filter((time) => time > Date.now() - BURST.milliseconds), Date.now()];
  history.replaceState(null, "", queryOf(link));
}

/** Change the link where it stands, as a move does. @param {Partial<Link>} changes */
export function amend(changes) {
  Object.assign(link, changes);
  if (recentWrites.length < BURST.writes) write();
  else pending ||= setTimeout(write, BURST.pause);
}

/** Go on to another link, from which Back returns. @param {Partial<Link>} changes */
export function go(changes) {
  if (pending) write();
  const query = queryOf({ ...link, ...changes });
  if (query !== location.search) history.pushState(null, "", query);
  dispatchEvent(new PopStateEvent("popstate"));
}

addEventListener("popstate", () => {
  clearTimeout(pending);
  pending = 0;
  Object.assign(link, parse(location.search));
});

/** @type {Partial<Link>} */
export const UNPLAYED = { moves: [], at: 0, edit: "" };

/** The rules, as the server takes them. */
export function rulesBody() {
  try {
    return { game: link.rules ? JSON.parse(link.rules) : link.game, set: link.set };
  } catch {
    throw new Error("The rules in this link are cut short or damaged.");
  }
}

/** The game after these steps, as the server takes it. */
export function tableBody(steps = link.moves.slice(0, link.at)) {
  const start = link.position ? { position: link.position } : { number: link.deal, numbering: link.numbering || null };
  return { ...rulesBody(), ...start, steps };
}
