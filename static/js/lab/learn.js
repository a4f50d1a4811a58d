// The order for a model, and its loss and heatmap while a worker trains it.
import { byId, el, fixed, setText, svg } from "../dom.js";
import { isFaint } from "./graph.js";
import { ask, complain, count, edgeWords, follow, note, query, remember, settled, setup, showProgress, words } from "./page.js";
import { Pair } from "./pair.js";

const form = byId("order");
const LINKED = ["source", "kitchen", "chef", "model", "method", "seed"];
const KNOBS = {
  rows: { id: "amount", values: [...setup.amounts, ""], usual: "", text: (rows) => (rows ? `${rows.toLocaleString("en")} rows` : "all") },
  sparsity: { id: "sparsity", values: setup.sparsities, usual: 1, text: (value) => `× ${value}` },
};
const pair = new Pair({
  hint: "Each cell is a possible edge from a fact (column) to a skill (row). A dot marks those that are likelier than not.",
  describe: (a, j) => `${edgeWords(pair.shown.facts[j], pair.shown.skills[a])}: edge probability ${fixed(pair.shown.values[a][j])}`,
  onPick: (fact, skill) => byId("next").hidden || location.assign(`${byId("open").href}?${new URLSearchParams({ fact, skill })}`),
});
const knobValues = () => Object.fromEntries(Object.entries(KNOBS).map(([name, { id, values }]) => [name, values[byId(id).value]]));

function showForm() {
  const { source, method } = form.elements;
  for (const part of form.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.split(" ").includes(source.value);
  if (method.parentNode.hidden) method.value = "default";
  for (const part of form.querySelectorAll("[data-method]")) part.hidden = method.value !== "default";
  for (const { id, values, text } of Object.values(KNOBS)) {
    setText(byId(`${id}-value`), text(values[byId(id).value]));
    byId(id).ariaValueText = byId(`${id}-value`).textContent;
  }
}

/** The loss from where it would be with no facts, and the edges that are still open, each on its own scale. */
function drawCurve({ curve = [], total = 1, guessing, facts, skills } = {}) {
  const [width, head, foot] = [300, 24, 100];
  const text = (x, y, anchor, content, kind) => svg("text", { x, y, "text-anchor": anchor, class: kind }, content);
  const series = (column, top, kind) => {
    const points = curve.map((point) => [2 + ((width - 6) * point[0]) / total, foot - (foot - head) * Math.min(point[column] / top, 1)]);
    return svg("g", { class: kind }, svg("polyline", { points: points.join(" ") }), svg("circle", { cx: points.at(-1)[0], cy: points.at(-1)[1], r: 3 }));
  };
  const [, loss, open] = curve.at(-1) ?? [];
  byId("curve").replaceChildren(svg("svg", { viewBox: `0 0 ${width} 118`, role: "img", "aria-label": "Training loss and open edges" },
    svg("path", { class: "axis", d: `M1,${head - 4} V${foot} H${width}` }),
    text(0, 11, "start", `● Loss ${loss?.toFixed(3) ?? ""}`, "loss"), text(width, 11, "end", `Open edges ${open ?? ""} ┄`, "raises"),
    curve.length > 0 && [
      svg("path", { class: "axis", "stroke-dasharray": "2 3", d: `M1,${head} H${width}` }),
      text(width, head + 12, "end", `loss with no facts: ${fixed(guessing)}`), text(width, 114, "end", count(total, "iteration")),
      series(2, facts.length * skills.length, "raises"), series(1, guessing || 1, "loss"),
    ]));
}

function showStatus(status) {
  const { facts, skills, probability, rows, done } = status;
  showProgress(byId("bar"), status);
  setText(byId("stage"), status.error ? "That did not work" : `${status.stage}…`);
  setText(byId("detail"), rows ? `${count(rows, "decision")}, ${count(facts.length, "fact")}, ${count(skills.length, "skill")}.` : "");
  if (byId("title")) setText(byId("title"), status.title);
  note(byId("warning"), status.warning);
  if (!probability || done === pair.shown.done) return;
  drawCurve(status);
  pair.draw({ facts, skills, values: probability, measure: "probability", done });
}

async function watch(started) {
  byId("next").hidden = byId("learn").disabled = true;
  drawBlank();
  const job = await follow(started, showStatus);
  if (job.error) throw new Error(job.error);
  const { report } = await settled(`${job.model.url}report.json`);
  const edges = report.edges.filter(({ through }) => !through.length).map((edge) => ({ ...edge, value: edge.strength, faint: isFaint(report, edge) }));
  pair.draw({ ...report, values: report.probability, measure: "probability", edges, empty: "the data gave no edges. Use more of it, or less sparsity." });
  note(byId("warning"), report.warning);
  setText(byId("stage"), `${count(edges.length, "edge")} from ${count(report.rows, "decision")}`);
  const weak = Object.values(report.parents).flat().length - edges.length;
  setText(byId("detail"), `Learned from ${job.model.source}.${weak ? ` Too weak to draw: ${count(weak, "more edge")}.` : ""}`);
  byId("curve").hidden = !job.curve;
  const links = { open: job.model.url, flip: `/lab/intervene/?model=${job.model.name}`, against: `/lab/compare/?b=${job.model.name}` };
  for (const [id, href] of Object.entries(links)) byId(id).href = href;
  for (const tab of document.querySelectorAll(".tabs a")) tab.href = tab.href.replace(setup.name, job.model.name);
  setup.name = job.model.name;
  byId("next").hidden = false;
  return job;
}

function drawBlank() {
  const skills = [...words.skills.keys()];
  const values = skills.map(() => setup.facts.map(() => 0));
  pair.draw({ facts: setup.facts, skills, values, measure: "probability", edges: [], empty: "the graph appears when the learning ends." });
  byId("curve").hidden = false;
  drawCurve();
}

async function order() {
  complain();
  const body = new FormData(form);
  if (body.get("source") !== "csv") body.delete("file");
  else if (body.get("file").size > setup.upload_bytes - 10_000) throw new Error(`That file is over ${setup.upload_bytes / 2 ** 20} MB. Use a sample of its rows.`);
  for (const [name, value] of Object.entries(knobValues())) body.set(name, value);
  byId("learn").disabled = true;
  if (body.get("source") === "model") await settled(`/lab/models/${body.get("model")}/report.json`);
  const job = await ask(form.action, body);
  rememberForm();
  if (!setup.guided) history.replaceState(null, "", `${job.url}?${query}`);
  byId("stage").scrollIntoView({ block: "nearest" });
  await watch(job);
}

const rememberForm = () => remember({ ...Object.fromEntries(LINKED.map((name) => [name, form.elements[name].value])), ...knobValues() });
const attempt = (work) => work.catch(complain).finally(() => (byId("learn").disabled = false));

for (const name of LINKED) if (query.has(name)) form.elements[name].value = query.get(name);
for (const [name, { id, values, usual }] of Object.entries(KNOBS)) {
  const linked = values.findIndex((value) => String(value) === query.get(name));
  Object.assign(byId(id), { max: values.length - 1, value: linked < 0 ? values.indexOf(usual) : linked });
}
form.oninput = () => {
  showForm();
  rememberForm();
};
form.onsubmit = (event) => {
  event.preventDefault();
  attempt(order());
};
showForm();
drawBlank();
if (setup.job) {
  // A job that was ordered elsewhere, as for a class, offers its own rows to the knobs.
  attempt(watch(setup.job).then(({ model }) => {
    if (query.has("source")) return;
    const { source, model: list } = form.elements;
    if (![...list.options].some(({ value }) => value === model.name)) list.prepend(el("option", { value: model.name }, model.title));
    [source.value, list.value] = ["model", model.name];
    showForm();
  }));
}
