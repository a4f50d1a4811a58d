// Two models: B minus A as a heatmap, a graph and a list.
import { byId, el, percent, setText, signed } from "../dom.js";
import { offerFigures } from "./figures.js";
import { complain, count, edgeWords, note, remember, settled, setup } from "./page.js";
import { Pair, choiceKnob, thresholdKnob } from "./pair.js";

const LISTED = 8;
const [a, b] = setup.models;
let report;

const pair = new Pair({
  hint: "Point at a cell or an edge for its strength in each model, and click it for the evidence.",
  describe(row, column) {
    const [first, second] = report.sides.map(({ strength }) => signed(strength[row][column]));
    return `${edgeWords(report.facts[column], report.skills[row])}: ${first} in A, ${second} in B`;
  },
  onPick: (fact, skill) => location.assign(evidenceOf(side() === "0" ? a : b, fact, skill)),
});
const side = choiceKnob("side", draw);
const threshold = thresholdKnob(() => 0.1, draw);
const evidenceOf = (model, fact, skill) => `${model.url}?${new URLSearchParams({ fact, skill })}`;

function draw() {
  const [least, changes] = [threshold(), side() === "change"];
  const edges = report.edges.map((edge) => ({ ...edge, value: edge[{ change: "change", 0: "first", 1: "second" }[side()]] }))
    .filter(({ value }) => value != null && Math.abs(value) >= Math.max(least, 0.005));
  const [up, down] = changes ? ["higher in B", "higher in A"] : ["makes likelier", "makes less likely"];
  const title = changes ? `B (${b.title}) minus A (${a.title})` : setup.models[side()].title;
  pair.draw({
    ...report, edges, title, measure: "strength", threshold: least, values: (changes ? report : report.sides[side()]).strength,
    caption: changes ? "Difference in strength" : `Strength in ${"AB"[side()]}`, legend: `Blue: ${up}. Orange: ${down}.`,
    empty: changes ? "no edge differs by as much as the threshold." : "no edge passes the threshold.",
  });
  setText(byId("graph-title"), changes ? "Edges that differ" : `The graph of ${"AB"[side()]}`);
  setText(byId("up"), up);
  setText(byId("down"), down);
}

function listChanges() {
  const rows = report.edges.filter(({ change }) => Math.abs(change) >= 0.005).slice(0, LISTED).map(({ cause, effect, first, second, change }) => {
    const strength = (model, value) => el("td", { class: "number" }, el("a", { href: evidenceOf(model, cause, effect) }, value == null ? "no edge" : signed(value)));
    const row = el("tr", {}, el("td", {}, edgeWords(cause, effect)), strength(a, first), strength(b, second),
      el("td", { class: `number ${change < 0 ? "lowers" : "raises"}` }, signed(change)));
    row.onpointerenter = () => pair.point(cause, effect);
    row.onpointerleave = () => pair.point();
    return row;
  });
  byId("changes").hidden = !rows.length;
  byId("changes").tBodies[0].replaceChildren(...rows);
}

async function start() {
  ({ report } = await settled(`${a.url}against/${b.name}.json`));
  byId("tool").hidden = false;
  const warnings = report.sides.map(({ warning }, index) => warning && `${"AB"[index]}: ${warning}`);
  if (report.mixed) warnings.push("One of these is by the paper's method, whose strength is its edge probability and is never negative. Compare where the edges are, not their sizes.");
  note(byId("warning"), warnings.filter(Boolean).join(" "));
  const lone = report.only.map((facts, index) => (facts.length ? ` ${"BA"[index]} lacks ${count(facts.length, "fact")} of ${"AB"[index]}, whose strengths count as 0.` : ""));
  setText(byId("agreement"), `${percent(report.jaccard)} of the edges in either graph are in both. A learned from ${count(report.sides[0].rows, "decision")}, and B from ${report.sides[1].rows.toLocaleString("en")}.${lone.join("")}`);
  draw();
  listChanges();
  offerFigures(pair);
}

const open = (names) => location.assign(`/lab/compare/?${new URLSearchParams(names)}`);
for (const list of document.querySelectorAll("[data-open]")) list.onchange = () => open({ a: a.name, b: b.name, [list.dataset.open]: list.value });
byId("swap")?.addEventListener("click", () => open({ a: b.name, b: a.name }));
remember({ a: a.name, b: b.name });
start().catch(complain);
