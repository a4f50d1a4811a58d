// The causal action matrix as a real table: skills down, facts across.
import { capital, el, setText } from "./dom.js";

const VISIBLE = 0.02;

export class Matrix {
  #table; #words; #model; #heads = []; #rows = []; #holding = new Set(); #chosen;

  /** `onPoint(fact, skill)` is told what the pointer is over; either may be undefined. */
  constructor(table, words, onPoint = () => {}) {
    this.#table = table;
    this.#words = words;
    table.classList.add("matrix");
    table.onpointerover = ({ target }) => onPoint(target.closest("[data-fact]")?.dataset.fact, target.closest("tr")?.dataset.skill);
    table.onpointerleave = () => onPoint();
  }

  /** `model` has `facts`, `skills` and, under the name `measure`, a row of numbers for each skill. */
  draw(model, measure = "strength", caption = "Causal action matrix") {
    this.#model = model;
    const facts = model.facts.map((name) => ({ name, ...this.#words.fact(name) }));
    const starts = facts.map((fact, index) => index > 0 && fact.topic !== facts[index - 1].topic);
    const topics = [];
    facts.forEach(({ topic }, index) => (index && !starts[index] ? topics.at(-1).span++ : topics.push({ topic, span: 1 })));
    this.#heads = facts.map((fact, index) =>
      el("th", { scope: "col", "data-fact": fact.name, title: `${capital(fact.words)} (${fact.name})`, class: starts[index] && "first" },
        el("span", {}, fact.short), el("i")));
    this.#rows = model.skills.map((skill, row) =>
      el("tr", { "data-skill": skill },
        el("th", { scope: "row", title: skill }, el("span", { class: "mark" }), this.#words.skill(skill)),
        facts.map((fact, column) => cell(model[measure][row][column], fact.name, starts[column], measure))));
    this.#table.replaceChildren(
      el("caption", {}, caption),
      el("thead", {},
        el("tr", { class: "topics" }, el("th"), topics.map(({ topic, span }) => el("th", { colspan: span, scope: "colgroup", title: topic }, topic))),
        el("tr", { class: "facts" }, el("th"), this.#heads)),
      el("tbody", {}, this.#rows));
    this.light(this.#holding, this.#chosen);
  }

  /** Lights the facts that hold and the chosen skill. */
  light(facts, skill) {
    [this.#holding, this.#chosen] = [new Set(facts), skill];
    this.#heads.forEach((head, column) => {
      const holds = this.#holding.has(this.#model.facts[column]);
      if (head.classList.contains("holds") === holds) return;
      for (const node of [head, ...this.#rows.map((row) => row.cells[column + 1])]) node.classList.toggle("holds", holds);
      setText(head.lastChild, holds ? "●" : "");
    });
    for (const row of this.#rows) {
      const chosen = row.classList.toggle("chosen", row.dataset.skill === skill);
      setText(row.querySelector(".mark"), chosen ? "▶" : "");
    }
  }

  /** Outlines a fact's header, and its cell for a skill, when the pointer is over them elsewhere. */
  point(fact, skill) {
    for (const node of this.#table.querySelectorAll(".pointed")) node.classList.remove("pointed");
    const column = this.#model?.facts.indexOf(fact) ?? -1;
    if (column < 0) return;
    this.#heads[column].classList.add("pointed");
    this.#rows[this.#model.skills.indexOf(skill)]?.cells[column + 1].classList.add("pointed");
  }
}

function cell(value, fact, first, measure) {
  const size = Math.min(Math.abs(value), 1);
  const edge = size >= (measure === "probability" ? 0.5 : VISIBLE);
  const sign = measure === "probability" ? "•" : value < 0 ? "−" : "+";
  const node = el("td", { "data-fact": fact, "aria-label": value.toFixed(2) }, edge ? sign : "");
  for (const [name, on] of Object.entries({ first, edge, negative: value < 0, strong: size > 0.4 })) node.classList.toggle(name, on);
  // Most effects are small, and a square root keeps them in sight beside the large ones.
  node.style.setProperty("--amount", `${100 * Math.sqrt(size)}%`);
  return node;
}
