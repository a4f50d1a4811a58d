import { byId } from "./dom.js";
import { KitchenView } from "./kitchen.js";

for (const canvas of document.querySelectorAll("canvas[data-grid]")) {
  new KitchenView(canvas, canvas.dataset.grid.split("\n"));
}

const form = byId("new-room");

/** A chef with no weights for the chosen kitchen says so, and cannot be picked. */
function offerChefs() {
  for (const option of form.querySelectorAll("option[data-kitchens]")) {
    option.dataset.title ??= option.text;
    option.disabled = !option.dataset.kitchens.split(" ").includes(form.elements.kitchen.value);
    option.text = option.dataset.title + (option.disabled ? " (no weights for this kitchen)" : "");
    if (option.disabled && option.selected) option.closest("select").selectedIndex = 0;
  }
  const { model, player, partner } = form.elements;
  model.disabled = ![player, partner].some(({ value }) => value.startsWith("causalplan"));
}
form.addEventListener("change", offerChefs);
offerChefs();
