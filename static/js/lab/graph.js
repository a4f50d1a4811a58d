// The causal graph as SVG: facts on the left, skills on the right. Its colours are attributes, so that an exported
// figure stands alone; on the page, the style sheet overrides them.
import { capital, el, signed, svg } from "../dom.js";
import { edgeWords, factWords, words } from "./page.js";

export const PAINT = { ink: "#2a2118", muted: "#6d6153", wash: "#f3ede3", line: "#e4dacb", raises: "#1767b5", lowers: "#d4620a" };
export const FONT = 13;
export const MAX_EDGES = 400;
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `${FONT}px system-ui, sans-serif`;
export const measure = (text) => ruler.measureText(text).width;

export const twinned = ({ twins = [] }) => new Set(twins.flatMap(({ first, second }) => [first, second]));

/** An edge is drawn faint where it is indirect, in doubt, or from too little data. */
export const isFaint = (report, edge) => Boolean(report.warning) || edge.through.length > 0 || edge.probability < 0.75;

export function fit(text, width) {
  if (measure(text) <= width) return text;
  const letters = [...text];
  while (letters.length > 1 && measure(`${letters.join("")}…`) > width) letters.pop();
  return `${letters.join("")}…`;
}

/** The first wording that fits, on one line or, if allowed, two. Failing that, the last one cut short. */
function lines(wordings, width, two) {
  for (const text of wordings) {
    const parts = text.split(" ");
    const breaks = two ? parts.slice(1).map((_, at) => [parts.slice(0, at + 1).join(" "), parts.slice(at + 1).join(" ")]) : [];
    const widest = (option) => Math.max(...option.map(measure));
    const found = [[text], ...breaks.sort((a, b) => widest(a) - widest(b))].find((option) => widest(option) <= width);
    if (found) return found;
  }
  return [fit(wordings.at(-1), width)];
}

const label = (rows, x, y, anchor) => svg("text", { "text-anchor": anchor, fill: PAINT.ink },
  rows.map((row, index) => svg("tspan", { x, y: y + 4.5 + 13 * (index - (rows.length - 1) / 2) }, row)));

/** Each fact stands near the skills that it acts on, so that few edges cross. */
function arranged(edges, skills) {
  const pull = new Map();
  for (const { cause, effect, value } of edges) {
    const [sum, weight] = pull.get(cause) ?? [0, 0];
    const size = value * value + 1e-6;
    pull.set(cause, [sum + size * skills.indexOf(effect), weight + size]);
  }
  const place = (fact) => pull.get(fact)[0] / pull.get(fact)[1];
  return [...pull.keys()].sort((a, b) => place(a) - place(b));
}

/** `edges` have `cause`, `effect`, a signed `value` and perhaps `faint`. Lengths are in a 13-pixel font's pixels. */
export function drawGraph(shown, width, room) {
  const [edges, twins] = [shown.edges.slice(0, MAX_EDGES), twinned(shown)];
  const skills = shown.skills.filter((skill) => edges.some(({ effect }) => effect === skill));
  const facts = arranged(edges, skills);
  const height = Math.max(facts.length * (facts.length > 30 ? 19 : 30), skills.length * 42, Math.min(room, Math.max(facts.length, skills.length) * 54));
  const roomy = height / facts.length >= 28;
  const labels = new Map(facts.map((fact) => {
    const { topic, short } = words.fact(fact);
    const mark = twins.has(fact) ? "≈ " : "";
    return [fact, lines([mark + factWords(fact), ...(topic ? [`${mark}${topic}: ${short}`] : [])], width * 0.34, roomy)];
  }));
  const titles = new Map(skills.map((skill) => [skill, lines([words.skill(skill)], Math.max(width * 0.22, 96), true)]));
  const widest = (texts) => Math.max(...[...texts.values()].flat().map(measure));
  const [left, box] = [widest(labels) + 14, widest(titles) + 17];
  const right = width - box - 1;
  const y = (names, name) => ((names.indexOf(name) + 0.5) * height) / names.length;
  const arriving = new Map(skills.map((skill) =>
    [skill, edges.filter(({ effect }) => effect === skill).sort((a, b) => y(facts, a.cause) - y(facts, b.cause))]));
  const tall = (skill) => Math.min(Math.max(12 + 14 * titles.get(skill).length, arriving.get(skill).length * 10 + 4), height / skills.length - 3);

  const links = edges.toReversed().map((edge) => {
    const { cause, effect, value, faint } = edge;
    const siblings = arriving.get(effect);
    const from = y(facts, cause);
    const to = y(skills, effect) + ((siblings.indexOf(edge) + 0.5) / siblings.length - 0.5) * (tall(effect) - 4);
    const [size, kind] = [Math.min(Math.abs(value), 1), value < 0 ? "lowers" : "raises"];
    const [thick, end] = [1.1 + 4.5 * size, right - (value < 0 ? 4 : 9)];
    const d = `M${left},${from} C${(left + end) / 2},${from} ${(left + end) / 2},${to} ${end},${to}`;
    const wing = 2.6 + thick / 2;
    const name = `${edgeWords(cause, effect)}: ${signed(value)}`;
    return svg("g", { class: `edge ${kind}`, "data-fact": cause, "data-skill": effect, color: PAINT[kind], tabindex: 0, role: "button",
      "aria-label": name, opacity: faint ? 0.4 : 0.55 + 0.45 * Math.sqrt(size) },
      svg("path", { d, fill: "none", stroke: "#000", "stroke-opacity": 0, "stroke-width": 12 }),
      svg("path", { d, fill: "none", stroke: "currentColor", "stroke-width": thick, "stroke-dasharray": value < 0 && "6 3.5" }),
      svg("path", { fill: "currentColor", d: value < 0 ? `M${end},${to - wing} h2.5 v${2 * wing} h-2.5z` : `M${end},${to - wing} l8,${wing} l-8,${wing}z` }));
  });
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, "font-size": FONT, "font-family": "system-ui, sans-serif", role: "group", "aria-label": "Causal graph" },
    links,
    facts.map((fact) => svg("g", { class: "node", "data-fact": fact },
      svg("title", {}, `${factWords(fact)} (${fact})`),
      label(labels.get(fact), left - 10, y(facts, fact), "end"),
      svg("circle", { cx: left, cy: y(facts, fact), r: 4, fill: "#fff", stroke: PAINT.muted, "stroke-width": 1.5 }))),
    skills.map((skill) => svg("g", { class: "node", "data-skill": skill },
      svg("title", {}, skill),
      svg("rect", { x: right, y: y(skills, skill) - tall(skill) / 2, width: box, height: tall(skill), rx: 7, fill: PAINT.wash, stroke: PAINT.line }),
      label(titles.get(skill), right + 8, y(skills, skill), "start"))));
}

export class Graph {
  #box; #shown; #size; #picked = [];

  /** `onPoint` and `onPick` are told a fact, a skill or, for an edge, both. */
  constructor(box, onPoint, onPick = () => {}) {
    this.#box = box;
    const at = ({ target }) => {
      const { fact, skill } = target.closest("g")?.dataset ?? {};
      return [fact, skill];
    };
    for (const type of ["pointerover", "focusin"]) box.addEventListener(type, (event) => onPoint(...at(event)));
    for (const type of ["pointerleave", "focusout"]) box.addEventListener(type, () => onPoint());
    box.onclick = (event) => event.target.closest(".edge") && onPick(...at(event));
    box.onkeydown = (event) => event.key === "Enter" && onPick(...at(event));
    new ResizeObserver(() => this.#shown && this.#size !== box.clientWidth && this.draw(this.#shown)).observe(box);
  }

  draw(shown) {
    [this.#shown, this.#size] = [shown, this.#box.clientWidth];
    if (!shown.edges.length) return this.#box.replaceChildren(el("p", { class: "empty" }, capital(shown.empty)));
    const style = getComputedStyle(this.#box);
    const zoom = parseFloat(style.fontSize) / FONT;
    this.#box.replaceChildren(drawGraph(shown, Math.max(this.#size / zoom, 300), parseFloat(style.minHeight) / zoom));
    this.pick(...this.#picked);
  }

  /** Fades all but the edges of a fact, of a skill, or between the two. */
  point(fact, skill) {
    const meant = ({ dataset }) => (fact == null || dataset.fact === fact) && (skill == null || dataset.skill === skill);
    const edges = [...this.#box.querySelectorAll(".edge")];
    const lit = fact == null && skill == null ? [] : edges.filter(meant);
    this.#box.classList.toggle("pointing", lit.length > 0);
    for (const edge of edges) edge.classList.toggle("lit", lit.includes(edge));
    for (const node of this.#box.querySelectorAll(".node")) {
      const end = "fact" in node.dataset ? "fact" : "skill";
      node.classList.toggle("lit", lit.some(({ dataset }) => dataset[end] === node.dataset[end]));
    }
  }

  pick(fact, skill) {
    this.#picked = [fact, skill];
    for (const node of this.#box.querySelectorAll("g")) {
      const { dataset } = node;
      node.classList.toggle("picked", (dataset.fact ?? fact) === fact && (dataset.skill ?? skill) === skill);
    }
  }
}
