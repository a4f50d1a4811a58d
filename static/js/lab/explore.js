// One model: its heatmap and graph, and the evidence for the cell that was picked.
import { byId, el, fixed, setText, signed } from "../dom.js";
import { Evidence } from "./evidence.js";
import { offerFigures } from "./figures.js";
import { isFaint } from "./graph.js";
import { complain, count, edgeWords, factWords, note, poll, query, remember, settled, setup, skillWords } from "./page.js";
import { Pair, choiceKnob, thresholdKnob } from "./pair.js";

const LEGENDS = {
  strength: "Strength: blue makes a skill likelier, orange less likely.",
  probability: "Edge probability: the darker or thicker, the surer.",
};
const { model } = setup;
const address = `${model.url}report.json?resample`;
let report, resampling, evidence, picked;

const pair = new Pair({
  hint: "Each row is a skill and each column a fact. Point at a cell or an edge, and click it for its evidence.",
  describe: (a, j) => `${edgeWords(report.facts[j], report.skills[a])}: strength ${signed(report.strength[a][j])}, edge probability ${fixed(report.probability[a][j])}`,
  onPick(fact, skill) {
    choose(fact, skill);
    byId("evidence").scrollIntoView({ block: "nearest", behavior: "smooth" });
  },
});
const measure = choiceKnob("measure", () => {
  remember({ threshold: null });
  draw();
});
const threshold = thresholdKnob(() => (measure() === "strength" ? 0.01 : 0), draw);

function draw() {
  const [kind, least, indirect] = [measure(), threshold(), byId("indirect").checked];
  const edges = report.edges.filter((edge) => (indirect || !edge.through.length) && Math.abs(edge[kind]) >= least)
    .map((edge) => ({ ...edge, value: Math.abs(edge[kind]) * Math.sign(edge.strength), faint: isFaint(report, edge) }));
  const empty = report.edges.length ? "no edge passes the threshold. Lower it." : "the data gave no edges. Learn from more of it, or with less sparsity.";
  pair.draw({ ...report, values: report[kind], measure: kind, threshold: least, edges, empty, title: model.title, legend: LEGENDS[kind] });
  byId("twin-key").hidden = !report.twins.length;
  for (const link of document.querySelectorAll("[data-export]")) link.search = new URLSearchParams({ measure: kind, threshold: least, indirect: Number(indirect) });
}

function pick(fact, skill) {
  picked = [fact, skill];
  pair.pick(fact, skill);
  evidence.show(report, fact, skill, resampling);
}

function choose(fact, skill) {
  remember({ fact, skill });
  pick(fact, skill);
}

function describeModel() {
  const settings = Object.entries(report.settings).map(([name, value]) => `${name} ${value}`).join(", ");
  setText(byId("about"), `${model.title}: learned from ${count(report.rows, "decision")} of ${model.source}${settings && ` (${settings})`}.`);
  note(byId("warning"), report.warning);
  const listed = (names, text) => names.map((name) => `“${text(name)}”`).join(", ");
  const rare = Object.keys(report.rare);
  const unknowns = [
    ...report.twins.map(({ first, second, opposite, exceptions }) =>
      `≈ ${listed([first], factWords)} and ${listed([second], factWords)} ${opposite ? "are opposites" : "agree"} in ` +
      `${exceptions ? `all but ${count(exceptions, "decision")}` : "every decision"}. An edge from one might as well be from the other.`),
    report.constant.length > 0 && `These facts never changed: ${listed(report.constant, factWords)}.`,
    rare.length > 0 && `These were chosen too seldom to trust their edges: ${listed(rare, skillWords)}.`,
    "A cause that is not among the facts lends its effect to a fact that goes with it.",
  ];
  byId("unknowns").replaceChildren(...unknowns.filter(Boolean).map((text) => el("li", {}, text)));
}

async function start() {
  ({ report, resampling } = await settled(address));
  byId("tool").hidden = false;
  byId("indirect").checked = query.has("indirect");
  byId("indirect").onchange = ({ target }) => {
    remember({ indirect: target.checked ? 1 : null });
    draw();
  };
  evidence = new Evidence(byId("evidence"), model, report, choose);
  describeModel();
  draw();
  offerFigures(pair);
  const { cause = report.facts[0], effect = report.skills[0] } = report.edges.find(({ through }) => !through.length) ?? {};
  const linked = report.facts.includes(query.get("fact")) && report.skills.includes(query.get("skill"));
  pick(...(linked ? [query.get("fact"), query.get("skill")] : [cause, effect]));
  if (!resampling) return;
  for await (const answer of poll(address, 1500)) {
    if (answer.pending || (answer.resampling && !answer.resampling.error)) continue;
    ({ report, resampling } = answer);
    return pick(...picked);
  }
}

document.querySelector("[data-open]")?.addEventListener("change", ({ target }) => location.assign(`/lab/models/${target.value}/`));
start().catch(complain);
