// The rules in words, and the form that changes them.

import { $, element, terms } from "./dom.js";
import { question } from "./question.js";

export function showRules(game) {
  $("about").textContent = game.about;
  $("words").replaceChildren(...terms(Object.entries(game.words)));
}

// `fields` hold the game's own values. The question's changes lie on top.
export function buildForm(fields, onChange) {
  const sections = new Map();
  for (const field of fields) {
    const name = field.key.includes(".") ? field.key.split(".")[0] : "parameters";
    if (!sections.has(name)) sections.set(name, element("fieldset", {}, element("legend", {}, name)));
    const input = inputFor(field, String(question.set[field.key] ?? field.value));
    input.name = field.key;
    input.addEventListener("change", () => {
      const value = input.type === "checkbox" ? String(input.checked) : input.value.trim();
      const set = { ...question.set, [field.key]: value };
      if (value === String(field.value)) delete set[field.key];
      onChange(set);
    });
    const list = field.range && field.choices.length ? [suggestions(field, input)] : [];
    sections.get(name).append(element("label", { title: field.key }, field.about, input, ...list));
  }
  $("fields").replaceChildren(...sections.values());
}

function inputFor(field, value) {
  if (typeof field.value === "boolean") {
    return Object.assign(element("input", { type: "checkbox" }), { checked: value === "true" });
  }
  if (field.choices.length && !field.range) {
    const options = field.choices.map((choice) => new Option(choice));
    return Object.assign(element("select", {}, ...options), { value });
  }
  const inputmode = field.range && !field.choices.length ? "numeric" : "text";
  return element("input", { value, inputmode, autocomplete: "off" });
}

function suggestions(field, input) {
  input.setAttribute("list", `${field.key}-choices`);
  const options = field.choices.map((choice) => new Option(choice));
  return element("datalist", { id: `${field.key}-choices` }, ...options);
}

export function markChanges() {
  const changes = Object.entries(question.set).map(([key, value]) => `${key} = ${value}`);
  $("changed").hidden = !changes.length;
  $("changes").textContent = `Changed: ${changes.join(", ")}`;
  for (const label of $("fields").querySelectorAll("label")) {
    label.classList.toggle("changed", label.title in question.set);
  }
}
