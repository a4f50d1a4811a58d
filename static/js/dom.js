// Elements are built from nodes and text, never from markup, so users' text stays text.

export const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child !== false && child != null));
  return node;
}

export const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Leaves unchanged text alone, so that a screen reader does not repeat it and a selection survives. */
export function setText(node, text) {
  if (node.textContent !== String(text)) node.textContent = text;
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const fixed = (number) => (number == null ? "–" : number.toFixed(2));
export const signed = (number) => (number < 0 ? "−" : "+") + Math.abs(number).toFixed(2);
export const percent = (share) => `${Math.round(100 * share)}%`;

/** Makes a button copy a link. A page on plain HTTP has no clipboard, so there it shows the link. */
export function copies(button, link) {
  const label = button.textContent;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(link());
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = label), 1500);
    } catch {
      prompt("Copy this link", link());
    }
  });
}
