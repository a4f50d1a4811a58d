// The order for a model, and its loss and heatmap while a worker trains it.
import { byId, el, fixed, setText, svg } from "../dom.js";
import { ask, complain, count, edgeWords, follow, note, query, remember, settled, setup, showProgress, words } from "./page.js";
import { Pair } from "./pair.js";

const form = byId("order");
const LINKED = ["source", "kitchen", "chef", "model", "method", "seed"];
const KNOBS = {
  rows: { id: "amount", values: [...setup.amounts, ""], usual: "", text: (rows) => (rows ? `first ${count(rows, "decision")}` : "all") },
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

function drawCurve(curve = [], total = 1) {
  const [width, height, left, foot] = [300, 116, 34, 96];
  const top = Math.max(0.01, ...curve.map(([, loss]) => loss));
  const points = curve.map(([iteration, loss]) => [left + ((width - left - 6) * iteration) / total, foot - ((foot - 22) * loss) / top]);
  const text = (x, y, anchor, content) => svg("text", { x, y, "text-anchor": anchor }, content);
  const last = points.at(-1);
  byId("curve").replaceChildren(svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Training loss" },
    svg("path", { class: "axis", d: `M${left},18 V${foot} H${width}` }),
    text(left, 11, "start", last ? `Loss ${curve.at(-1)[1].toFixed(3)}` : "Loss"), text(left - 5, foot + 3, "end", "0"),
    last && [
      text(left - 5, 26, "end", top.toFixed(2)), text(width, height - 5, "end", count(total, "iteration")),
      svg("polygon", { points: `${points[0][0]},${foot} ${points.join(" ")} ${last[0]},${foot}` }),
      svg("polyline", { points: points.join(" ") }), svg("circle", { cx: last[0], cy: last[1], r: 3 }),
    ]));
}

function showStatus(status) {
  const { facts, skills, probability, rows, curve } = status;
  showProgress(byId("bar"), status);
  setText(byId("stage"), status.error ? "That did not work" : `${status.stage}…`);
  setText(byId("detail"), rows ? `${count(rows, "decision")}, ${count(facts.length, "fact")}, ${count(skills.length, "skill")}.` : "");
  if (byId("title")) setText(byId("title"), status.title);
  note(byId("warning"), status.warning);
  drawCurve(curve, status.total);
  if (probability) pair.draw({ facts, skills, values: probability, measure: "probability" });
}

async function watch(started) {
  byId("next").hidden = byId("learn").disabled = true;
  drawBlank();
  const job = await follow(started, showStatus);
  if (job.error) throw new Error(job.error);
  const { report } = await settled(`${job.model.url}report.json`);
  const edges = report.edges.filter(({ through }) => !through.length).map((edge) => ({ ...edge, value: edge.strength, faint: edge.probability < 0.75 }));
  pair.draw({ ...report, values: report.probability, measure: "probability", edges, empty: "the data gave no edges. Use more of it, or less sparsity." });
  note(byId("warning"), report.warning);
  setText(byId("stage"), `${count(edges.length, "edge")} from ${count(report.rows, "decision")}`);
  setText(byId("detail"), `Learned from ${job.model.source}.`);
  byId("curve").hidden = !job.curve;
  const links = { open: job.model.url, flip: `/lab/intervene/?model=${job.model.name}`, against: `/lab/compare/?b=${job.model.name}` };
  for (const [id, href] of Object.entries(links)) byId(id).href = href;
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
