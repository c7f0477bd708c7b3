// The rules in words, and the form that changes them.

import { $, capital, dialog, element, terms, textarea, wire } from "./dom.js";
import { go, link, parse, rulesBody, UNPLAYED } from "./link.js";
import { ask, Channel } from "./server.js";

const checking = new Channel($("rules-error"));
const loading = new Channel($("file-error"));
/** @type {Field[]} Each holds the game's own value. The link's changes lie on top. */
let fields = [];
let formIsFor = "";

/** A group's key is told with the group's name. @param {Field} field */
export function shortLabel({ key, about }) {
  const [, group, name] = key.split(".");
  return about.split(/[:;]|, such as/)[0] + (name ? ` (${group.replaceAll("_", " ")})` : "");
}
export const valueWords = (/** @type {string} */ value) =>
  ({ true: "yes", false: "no" })[value] ?? value.replace(/(?<=[a-z])-/g, " ");

const controlOf = (/** @type {Field} */ field) => /** @type {HTMLInputElement} */ ($(`rule-${field.key}`));

/** @param {Field} field */
function labelled(field) {
  const { key, value, range, choices } = field;
  const id = `rule-${key}`;
  const options = choices.map((choice) => new Option(valueWords(choice), choice));
  const inputmode = range && !choices.length ? "numeric" : "text";
  let parts = [
    element("input", { id, inputmode, autocomplete: "off", list: `${id}-choices` }),
    element("datalist", { id: `${id}-choices` }, ...options),
  ];
  if (typeof value === "boolean") parts = [element("input", { id, type: "checkbox" })];
  else if (choices.length && !range) parts = [element("select", { id }, ...options)];
  return element("label", {}, element("span", {}, field.about), ...parts);
}

function buildForm() {
  const sectionOf = (/** @type {Field} */ { key }) => key.split(".").at(-2) ?? "parameters";
  $("fields").replaceChildren(
    ...[...new Set(fields.map(sectionOf))].map((name) => {
      const members = fields.filter((field) => sectionOf(field) === name);
      return element(
        "fieldset",
        {},
        element("legend", {}, capital(name.replaceAll("_", " "))),
        ...members.map(labelled),
      );
    }),
  );
}

/** @param {Description} description */
export function showRules(description) {
  checking.cancel();
  fields = description.fields;
  if (formIsFor !== link.game + link.rules) buildForm();
  formIsFor = link.game + link.rules;
  for (const field of fields) {
    const [control, value] = [controlOf(field), link.set[field.key] ?? String(field.value)];
    control.parentElement?.classList.toggle("changed", field.key in link.set);
    if (control.type === "checkbox") control.checked = /^(true|yes|on|1)$/i.test(value);
    else if (control !== document.activeElement || control.value === control.dataset.sent) control.value = value;
  }
  const changes = fields
    .filter(({ key }) => key in link.set)
    .map((field) => `${shortLabel(field)}: ${valueWords(link.set[field.key])}`);
  $("about").textContent = description.about || (changes.length ? `With your changes. ${changes.join(". ")}.` : "");
  $("words").replaceChildren(...terms(description.words));
  $("rules-error").textContent = "";
}

/** Rules may need several changes before they fit together, so the game waits until they do. */
function applyForm() {
  const entries = fields.flatMap((field) => {
    const control = controlOf(field);
    control.dataset.sent = control.value;
    const value = control.type === "checkbox" ? String(control.checked) : control.value.trim();
    return value === String(field.value) ? [] : [[field.key, value]];
  });
  const set = Object.fromEntries(entries);
  checking.run(async (signal) => {
    const { numberings } = await ask("rules", { ...rulesBody(), set }, signal);
    go({ ...UNPLAYED, set, position: "", numbering: link.numbering in numberings ? link.numbering : "" });
  });
}

$("fields").addEventListener("change", applyForm);
wire({
  fields() {},
  reset() {
    formIsFor = "";
    go(Object.keys(link.set).length ? { ...UNPLAYED, set: {}, position: "" } : {});
  },
  "own-rules": () => dialog("file-dialog").showModal(),
  "file-cancel": () => dialog("file-dialog").close(),
  "file-form": () =>
    loading.run(async (signal) => {
      const rules = await ask("rules-file", { text: textarea("file-text").value }, signal);
      dialog("file-dialog").close();
      go({ ...parse(""), game: rules.name, rules: JSON.stringify(rules) });
    }),
});
