/** A chef with no weights for the form's kitchen cannot be picked. */
export function offerPartners({ elements: { kitchen, partner } }) {
  for (const option of partner.querySelectorAll("[data-kitchens]")) {
    option.disabled = !option.dataset.kitchens.split(" ").includes(kitchen.value);
    if (option.disabled && option.selected) partner.selectedIndex = 0;
  }
}
