// Everything reaches the page as text or as an attribute, never as markup.

/** @typedef {Record<string, string | number | boolean | ((event: Event) => void)>} Attributes */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 */
function find(id, kind) {
  const node = document.getElementById(id);
  if (node instanceof kind) return node;
  throw new Error(`#${id} is no ${kind.name}`);
}

export const $ = (/** @type {string} */ id) => find(id, HTMLElement);
export const input = (/** @type {string} */ id) => find(id, HTMLInputElement);
export const select = (/** @type {string} */ id) => find(id, HTMLSelectElement);
export const textarea = (/** @type {string} */ id) => find(id, HTMLTextAreaElement);
export const dialog = (/** @type {string} */ id) => find(id, HTMLDialogElement);

/** @type {<T extends Element>(node: T, attributes: Attributes, children: (Node | string)[]) => T} */
const fill = (node, attributes, children) => {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, String(value));
  }
  node.append(...children);
  return node;
};

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => HTMLElement} */
export const element = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => SVGElement} */
export const shape = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {Record<string, string>} entries */
export const terms = (entries) =>
  Object.entries(entries).map(([term, text]) => element("div", {}, element("dt", {}, term), element("dd", {}, text)));

/** @param {number} share From 0 to 1. */
export function bar(share) {
  const filled = element("span");
  filled.style.width = `${100 * share}%`;
  return element("span", { class: "meter" }, filled);
}

/** @type {(id: string, options: string[][], value: string) => void} */
export function offer(id, options, value) {
  select(id).replaceChildren(...options.map(([key, text]) => new Option(text, key)));
  select(id).value = value;
}

/** Unlike a disabled button, this one keeps the focus. @type {(id: string, isOff: boolean) => void} */
export const dim = (id, isOff) => $(id).setAttribute("aria-disabled", String(isOff));

/** @param {Record<string, () => unknown>} actions By the id of a button, or of a form to submit. */
export function wire(actions) {
  for (const [id, action] of Object.entries(actions)) {
    $(id).addEventListener($(id) instanceof HTMLFormElement ? "submit" : "click", (event) => {
      event.preventDefault();
      action();
    });
  }
}

export const capital = (/** @type {string} */ text) => text.charAt(0).toUpperCase() + text.slice(1);
