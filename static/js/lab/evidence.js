// What the data says about one cell of the matrix. Every figure is the report's.
import { capital, el, fixed, percent, setText, signed } from "../dom.js";
import { KitchenView } from "../kitchen.js";
import { ask, complain, count, factWords, setup, skillWords, words } from "./page.js";

const STRIDE_MS = 220;
const quoted = (fact) => `“${words.fact(fact).words}”`;
export const cellOf = (report, fact, skill, matrix = "cells") => report[matrix][report.skills.indexOf(skill)][report.facts.indexOf(fact)];

/** A labelled bar, `share` of the way full. */
export function bar(label, share, figure, kind = "") {
  const fill = el("i");
  fill.style.width = `${100 * Math.min(share ?? 0, 1)}%`;
  return el("div", { class: `bar ${kind}` }, el("span", {}, label), el("b", {}, figure), el("div", {}, fill));
}

/** P(skill | fact) beside P(skill | do(fact)), each with the fact and without it. */
export function contrast(report, fact, skill) {
  const cell = cellOf(report, fact, skill);
  const seen = (label, { seeing, taken, rows }) =>
    bar(`${label}: ${taken.toLocaleString("en")} of ${rows.toLocaleString("en")}`, seeing, seeing == null ? "–" : percent(seeing), "seeing");
  const done = (label, { doing }) => bar(label, doing, report.summed ? fixed(doing) : percent(doing));
  const column = (title, formula, bars, gap) => el("div", { class: "bars" },
    el("h3", {}, title, el("small", {}, formula)), bars, el("p", { class: "gap" }, el("span", {}, gap[0]), el("b", {}, gap[1])));
  return [
    column("Seeing", "P(skill | fact)", [seen("When true", cell.with), seen("When false", cell.without)],
      ["Association", cell.association == null ? "–" : signed(cell.association)]),
    column("Doing", report.summed ? "summed score" : "P(skill | do(fact))", [done("Set true", cell.with), done("Set false", cell.without)],
      ["Strength", signed(cellOf(report, fact, skill, "strength"))]),
  ];
}

/** Why seeing and doing differ, if this is one of the report's cases. */
export function confounding(report, fact, skill) {
  const { via, via_rates: rates } = report.confounded.find((one) => one.fact === fact && one.skill === skill) ?? {};
  return via ? `The fact goes with a cause of this skill: ${quoted(via)} holds in ${percent(rates[0])} of the decisions with it, and ${percent(rates[1])} of those without.` : "";
}

function verdict(report, fact, skill) {
  const edge = report.edges.find(({ cause, effect }) => cause === fact && effect === skill);
  const twins = report.twins.filter(({ first, second }) => fact === first || fact === second)
    .map(({ first, second }) => quoted(fact === first ? second : first));
  let kind = "No edge: the model does not read this fact for this skill.";
  if (report.constant.includes(fact)) kind = "This fact never changed in the data, so nothing can be learned about it.";
  else if (edge?.through.length) kind = `An indirect edge: it rules out ${edge.through.map(quoted).join(" and ")}, which the model reads.`;
  else if (edge) kind = `An edge: it makes this skill ${edge.strength < 0 ? "less likely" : "likelier"}.`;
  else if (report.parents[skill].includes(fact)) kind = "The model reads this fact, but on average it makes next to no difference.";
  else if (report.summed) kind = "A faint edge: its probability is under one half, but the paper's score still adds it.";
  return [kind, confounding(report, fact, skill), twins.length ? `≈ The data cannot tell it from ${twins.join(" or ")}.` : ""].join(" ");
}

function trust(report, fact, skill, resampling) {
  const { interval: [low, high], stability } = cellOf(report, fact, skill);
  const place = (value) => `${50 + 50 * Math.max(-1, Math.min(value, 1))}%`;
  const [range, dot] = [el("i"), el("b")];
  Object.assign(range.style, { left: place(low), right: place(-high) });
  dot.style.left = place(cellOf(report, fact, skill, "strength"));
  const probability = cellOf(report, fact, skill, "probability");
  const missing = resampling && !resampling.error ? "working…" : "not known";
  return el("div", { class: "bars" },
    el("h3", {}, "How sure?"),
    bar("Edge probability", probability, percent(probability)),
    bar("Kept when resampled", stability, stability == null ? missing : percent(stability)),
    !report.summed && el("p", { class: "gap", title: "About 95%, for the strength" }, el("span", {}, "Interval"), el("b", {}, `${signed(low)} to ${signed(high)}`)),
    !report.summed && el("div", { class: "interval" }, range, dot));
}

export class Evidence {
  #model; #fact; #skill; #verdict = el("p"); #figures = el("div", { class: "figures" }); #moments = el("div", { class: "moments" }); #wanted;

  constructor(box, model, report, onPick) {
    this.#model = model;
    const list = (label, names, text) => el("select", { "aria-label": label }, names.map((name) => el("option", { value: name }, text(name))));
    this.#fact = list("Fact", report.facts, factWords);
    this.#skill = list("Skill", report.skills, (skill) => words.skill(skill));
    this.#fact.onchange = this.#skill.onchange = () => onPick(this.#fact.value, this.#skill.value);
    box.replaceChildren(el("div", { class: "knobs" }, el("h2", {}, "Evidence"), this.#fact, "→", this.#skill), this.#verdict, this.#figures, this.#moments);
  }

  show(report, fact, skill, resampling) {
    [this.#fact.value, this.#skill.value] = [fact, skill];
    setText(this.#verdict, verdict(report, fact, skill));
    this.#figures.replaceChildren(...contrast(report, fact, skill), trust(report, fact, skill, resampling));
    const wanted = `${this.#model.url}moments.json?${new URLSearchParams({ fact, skill })}`;
    if (wanted === this.#wanted) return;
    this.#wanted = wanted;
    ask(wanted).then(({ moments }) => wanted === this.#wanted && this.#showMoments(moments, fact, skill), complain);
  }

  #showMoments(moments, fact, skill) {
    const about = moments.length ? `Moments when ${words.fact(fact).words}, and the choice was to ${skillWords(skill)}. Open one to intervene on it.`
      : "No example of this fact followed by this skill was kept.";
    this.#moments.replaceChildren(...moments.map((moment, index) => this.#moment(moment, fact, index)), el("p", { class: "muted fine" }, about));
  }

  #moment({ id, frames, seat, facts }, fact, index) {
    const link = el("a", { href: `/lab/intervene/?model=${this.#model.name}&example=${id}`, "aria-label": `Example ${index + 1}` });
    if (!frames) {
      link.className = "chip";
      link.append(`${capital(count(facts.length, "fact"))} true`);
      link.title = facts.map(factWords).join("\n");
      return link;
    }
    link.className = "stage";
    link.style.aspectRatio = this.#model.rows[0].length / this.#model.rows.length;
    const kitchen = new KitchenView(link.appendChild(el("canvas")), this.#model.rows, { labels: seat ? ["", "Me"] : ["Me"], cookTicks: setup.words.cook_ticks });
    kitchen.strideMs = STRIDE_MS;
    kitchen.light(words.fact(fact).where, seat);
    let timer;
    const rewind = () => {
      clearInterval(timer);
      kitchen.show(frames[0], { jump: true });
    };
    link.onpointerleave = link.onblur = rewind;
    link.onpointerenter = link.onfocus = () => {
      rewind();
      const rest = frames.slice(1);
      timer = setInterval(() => (rest.length ? kitchen.show(rest.shift()) : clearInterval(timer)), STRIDE_MS);
    };
    rewind();
    return link;
  }
}
