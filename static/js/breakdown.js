// A decision's scores for each skill, and the shares of one skill's causal score. Every figure is the record's.
import { capital, el, fixed, setText, signed } from "./dom.js";

const LISTED = 6;

export class Breakdown {
  #table; #shares; #words; #rows; #decision; #picked;

  /** `onPoint(fact, skill)` is told which share the pointer is over. */
  constructor(table, shares, words, onPoint = () => {}) {
    this.#table = table;
    this.#shares = shares;
    this.#words = words;
    table.classList.add("breakdown");
    shares.classList.add("shares");
    // The rows stay in place as decisions come, so that they can be clicked and keep the focus.
    this.#rows = new Map([...words.skills].map(([skill, title]) => [skill,
      el("tr", { "data-skill": skill },
        el("th", { scope: "row" }, el("span", { class: "mark" }), el("button", { type: "button", title: skill }, title)))]));
    const head = (title, hint, kind) => el("th", { scope: "col", title: hint, class: kind }, title);
    table.replaceChildren(
      el("caption", {}, "Score breakdown"),
      el("thead", {}, el("tr", {}, el("th"),
        head("LLM", "p_a: the language model's score", "llm"),
        head("Causal", "p_c: the causal model's score", "causal"),
        head("Mixed", "γ × LLM + (1 − γ) × causal"), el("th"))),
      el("tbody", {}, [...this.#rows.values()]));
    table.onclick = ({ target }) => {
      const skill = target.closest("tr")?.dataset.skill;
      this.#picked = skill === this.#picked ? undefined : skill;
      if (this.#decision) this.show(this.#decision);
    };
    shares.onpointerover = ({ target }) => onPoint(target.closest("li")?.dataset.fact, this.selected);
    shares.onpointerleave = () => onPoint();
  }

  /** The skill whose shares are listed: the one that was clicked, or else the chosen one. */
  get selected() {
    return this.#picked ?? this.#decision?.skill;
  }

  show(decision) {
    this.#decision = decision;
    for (const [skill, row] of this.#rows) {
      const candidate = decision.candidates.find((other) => other.skill === skill);
      row.classList.toggle("invalid", !candidate?.valid);
      row.classList.toggle("selected", skill === this.#picked);
      setText(row.querySelector(".mark"), row.classList.toggle("chosen", skill === decision.skill) ? "▶" : "");
      while (row.cells.length > 1) row.deleteCell(-1);
      row.append(el("td", {}, fixed(candidate?.p_llm)), ...scoreCells(candidate, decision));
    }
    this.#showShares(decision.candidates.find(({ skill }) => skill === this.selected));
  }

  point(fact) {
    for (const item of this.#shares.querySelectorAll("[data-fact]")) item.classList.toggle("pointed", item.dataset.fact === fact);
  }

  #showShares(candidate) {
    const heading = el("h2", {}, `Causes: ${this.#words.skill(this.selected).toLowerCase()}`);
    if (candidate?.base == null) {
      const reason = candidate?.fault ? `It is not scored, because it cannot be done now: ${candidate.fault}.` : "It has no causal score.";
      return this.#shares.replaceChildren(heading, el("p", { class: "muted" }, reason));
    }
    const shares = Object.entries(candidate.shares).sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]));
    const rest = shares.length > LISTED ? shares.splice(LISTED - 1) : [];
    const holds = (fact) => this.#decision.facts.includes(fact);
    const clause = (fact) => capital(this.#words.clause(fact, holds(fact)));
    const items = shares.map(([fact, share]) => item(clause(fact), share, { "data-fact": fact, title: `${clause(fact)} (${fact} is ${holds(fact)})` }));
    if (rest.length) {
      const title = rest.map(([fact, share]) => `${clause(fact)} ${signed(share)}`).join("\n");
      items.push(item(`${rest.length} smaller causes`, rest.reduce((sum, [, share]) => sum + share, 0), { title }));
    }
    const line = (label, value, attributes) => el("li", attributes, el("span", {}, label), el("span", {}, fixed(value)));
    this.#shares.replaceChildren(heading, el("ul", {},
      line("Base rate", candidate.base, { title: "Its average score over the training data" }),
      items,
      line("Causal score", candidate.p_causal, { class: "total" })));
  }
}

function scoreCells(candidate, { gamma, chances }) {
  if (!candidate?.valid) {
    const fault = candidate?.fault ?? "not a skill of this method";
    return [el("td", { colspan: 3, class: "fault", title: fault }, fault)];
  }
  const mixed = candidate.p_mixed != null;
  const total = (mixed ? candidate.p_mixed : candidate.p_causal) ?? 0;
  const proposed = mixed ? gamma * candidate.p_llm : 0;
  const parts = Object.entries({ llm: proposed, causal: total - proposed }).map(([kind, length]) => {
    const part = el("span", { class: kind });
    part.style.width = `${(100 * length) / Math.max(1, total)}%`;
    return part;
  });
  const chance = chances?.[candidate.skill];
  const last = chance == null ? el("div", { class: "meter" }, parts) : `drawn ${Math.round(100 * chance)}%`;
  return [el("td", {}, fixed(candidate.p_causal)), el("td", {}, fixed(candidate.p_mixed)), el("td", {}, last)];
}

function item(label, share, attributes) {
  const node = el("li", { ...attributes, class: share < 0 && "negative" }, el("span", {}, label), el("span", {}, signed(share)));
  node.style.setProperty("--amount", `${100 * Math.abs(share)}%`);
  return node;
}
