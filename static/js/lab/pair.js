// The heatmap and the graph of one matrix, linked by the pointer.
import { byId, el, setText } from "../dom.js";
import { Matrix } from "../matrix.js";
import { Graph, MAX_EDGES, twinned } from "./graph.js";
import { count, factWords, query, remember, words } from "./page.js";

export class Pair {
  #matrix; #graph; #describe; #hint; #picked = [];
  shown;

  /** `describe(row, column)` puts a cell into words; `onPick(fact, skill)` hears a click on a cell or an edge. */
  constructor({ hint, describe, onPick = () => {} }) {
    [this.#hint, this.#describe] = [hint, describe];
    const point = (fact, skill) => this.point(fact, skill);
    this.#matrix = new Matrix(byId("matrix"), words, point);
    this.#graph = new Graph(byId("graph"), point, onPick);
    byId("matrix").onclick = ({ target }) => target.matches("td") && onPick(target.dataset.fact, target.parentNode.dataset.skill);
  }

  /** `values` has a row for each of `skills`. Without `edges`, the graph stays as it is. */
  draw(shown) {
    this.shown = shown;
    const { facts, skills, values, measure, threshold = 0, edges, caption } = shown;
    const twins = twinned(shown);
    this.#matrix.draw({ facts, skills, [measure]: values }, measure, caption);
    const table = byId("matrix");
    table.style.setProperty("--facts", facts.length);
    [...table.tBodies[0].rows].forEach((row, a) =>
      values[a].forEach((value, j) => row.cells[j + 1].classList.toggle("below", Math.abs(value) < threshold)));
    for (const head of table.tHead.querySelectorAll("[data-fact]")) setText(head.lastChild, twins.has(head.dataset.fact) ? "≈" : "");
    const ends = measure === "probability" ? ["0", "1"] : ["−1", "+1"];
    byId("scale").replaceChildren(ends[0], el("i", { class: measure }), ends[1]);
    if (edges) {
      this.#graph.draw(shown);
      setText(byId("count"), `${edges.length > MAX_EDGES ? `the strongest ${MAX_EDGES} of ` : ""}${edges.length ? count(edges.length, "edge") : ""}`);
    }
    this.pick(...this.#picked);
    this.point();
  }

  #place(fact, skill) {
    return [this.shown.skills.indexOf(skill), this.shown.facts.indexOf(fact)];
  }

  point(fact, skill) {
    if (!this.shown) return;
    this.#matrix.point(fact, skill);
    this.#graph.point(fact, skill);
    for (const row of byId("matrix").tBodies[0].rows) row.classList.toggle("aimed", row.dataset.skill === skill);
    const [row, column] = this.#place(fact, skill);
    setText(byId("readout"), column < 0 ? this.#hint : row < 0 ? `${factWords(fact)} (${fact})` : this.#describe(row, column));
  }

  pick(fact, skill) {
    this.#picked = [fact, skill];
    const [row, column] = this.#place(fact, skill);
    byId("matrix").querySelector(".picked")?.classList.remove("picked");
    if (column >= 0) byId("matrix").tBodies[0].rows[row]?.cells[column + 1].classList.add("picked");
    this.#graph.pick(fact, skill);
  }
}

/** Ties the threshold slider to the address. Returns a function that gives its value. */
export function thresholdKnob(fallback, onChange) {
  const slider = byId("threshold");
  slider.oninput = () => {
    remember({ threshold: slider.value });
    onChange();
  };
  return () => {
    slider.value = query.get("threshold") ?? fallback();
    setText(byId("threshold-value"), slider.valueAsNumber.toFixed(2));
    return slider.valueAsNumber;
  };
}

/** The same for a group of radio buttons, of which the first is the default. */
export function choiceKnob(name, onChange) {
  const radios = [...document.getElementsByName(name)];
  (radios.find(({ value }) => value === query.get(name)) ?? radios[0]).checked = true;
  for (const radio of radios) {
    radio.onchange = () => {
      remember({ [name]: radio.value });
      onChange();
    };
  }
  return () => radios.find(({ checked }) => checked).value;
}
