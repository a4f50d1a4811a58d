// The form for a new batch: a picker for chefs, and the size and time of what it would run.

import { byId, el } from "../dom.js";

const form = byId("batch");
const chefs = JSON.parse(byId("chef-options").textContent);

function showOptions() {
  const options = Object.entries(chefs[byId("kind").value].options);
  byId("options").replaceChildren(
    ...options.map(([name, allowed]) =>
      el("div", { class: "field" },
        el("label", { for: `option-${name}` }, name),
        el("input", { id: `option-${name}`, type: "text", "data-option": name, placeholder: "default" }),
        el("small", {}, allowed)),
    ),
  );
}

function add(list) {
  const set = [...byId("options").querySelectorAll("input")].filter((input) => input.value.trim());
  const options = set.map((input) => `${input.dataset.option}=${input.value.trim()}`).join(",");
  const box = form.elements[list];
  box.value = `${box.value.trim()}\n${byId("kind").value}${options && `:${options}`}`.trim();
  estimate();
}

let asked = 0;
async function estimate() {
  const mine = ++asked;
  const answer = await fetch(form.dataset.estimate, { method: "POST", body: new FormData(form) })
    .then((response) => response.json())
    .catch(() => ({ ok: false, text: "The server does not answer. Reload the page to try again." }));
  if (mine !== asked) return;
  byId("estimate").textContent = answer.text;
  byId("estimate").classList.toggle("failed", !answer.ok);
}

byId("kind").append(...Object.entries(chefs).map(([name, { title }]) => el("option", { value: name }, title)));
byId("kind").addEventListener("change", showOptions);
for (const button of form.querySelectorAll("[data-add]")) {
  button.addEventListener("click", () => add(button.dataset.add));
}
// Enter in an option would otherwise run the batch without that chef.
byId("options").addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  add("chefs");
});
let typing;
form.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(estimate, 250);
});
showOptions();
estimate();
