// The heatmap and the graph as files, drawn on white whatever the page's theme.
import { el, svg } from "../dom.js";
import { FONT, PAINT, drawGraph, fit, measure } from "./graph.js";
import { complain, factWords, words } from "./page.js";

const CELL = 20;
const MARGIN = 20;
const MAX_PIXELS = 8000;

function drawHeatmap({ facts, skills, values, threshold, measure: kind }) {
  const columns = facts.map((fact) => fit(factWords(fact), 380));
  const rows = skills.map((skill) => fit(words.skill(skill), 300));
  const [left, top] = [rows, columns].map((labels) => Math.max(...labels.map(measure)) + 10);
  const cells = values.flatMap((row, a) => row.flatMap((value, j) => {
    const [x, y, size] = [left + j * CELL, top + a * CELL, Math.min(Math.abs(value), 1)];
    const square = { x, y, width: CELL - 1, height: CELL - 1, rx: 2 };
    const ground = svg("rect", { ...square, fill: PAINT.wash });
    if (size < Math.max(threshold, 0.005)) return [ground];
    return [ground,
      svg("rect", { ...square, fill: value < 0 ? PAINT.lowers : PAINT.raises, "fill-opacity": Math.sqrt(size).toFixed(3) }),
      svg("text", { x: x + CELL / 2 - 0.5, y: y + 14, "text-anchor": "middle", fill: size > 0.4 ? "#fff" : PAINT.ink },
        kind === "probability" ? "•" : value < 0 ? "−" : "+")];
  }));
  return svg("svg", { viewBox: `0 0 ${left + facts.length * CELL} ${top + skills.length * CELL}` },
    columns.map((label, j) => svg("text", { transform: `translate(${left + j * CELL + 14} ${top - 6}) rotate(-90)` }, label)),
    rows.map((label, a) => svg("text", { x: left - 8, y: top + a * CELL + 14, "text-anchor": "end" }, label)),
    cells);
}

function framed(figure, title, caption) {
  const [, , inner, tall] = figure.getAttribute("viewBox").split(" ").map(Number);
  const width = Math.ceil(Math.max(inner, measure(caption), 1.4 * measure(title)) + 2 * MARGIN);
  const height = Math.ceil(tall + 100);
  for (const [name, value] of Object.entries({ x: MARGIN, y: 52, width: inner, height: tall })) figure.setAttribute(name, value);
  return svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-size": FONT, "font-family": "system-ui, sans-serif", fill: PAINT.ink },
    svg("rect", { width, height, fill: "#fff" }),
    svg("text", { x: MARGIN, y: 32, "font-size": 16, "font-weight": 700 }, title),
    figure,
    svg("text", { x: MARGIN, y: height - MARGIN, fill: PAINT.muted }, caption));
}

async function asPng(file) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  await image.decode();
  const zoom = Math.min(2, MAX_PIXELS / Math.max(image.width, image.height));
  const canvas = el("canvas", { width: Math.round(zoom * image.width), height: Math.round(zoom * image.height) });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

/** Wires the export menu's buttons to what a `Pair` shows, which also has a `title` and a `legend`. */
export function offerFigures(pair) {
  for (const button of document.querySelectorAll("[data-figure]")) {
    button.onclick = async () => {
      const [name, { shown }] = [button.dataset.figure, pair];
      if (name.startsWith("graph") && !shown.edges.length) return complain(new Error("The graph has no edges to draw. Lower the threshold."));
      const figure = name.startsWith("graph") ? drawGraph(shown, 860, 520) : drawHeatmap(shown);
      const whole = framed(figure, shown.title, `${shown.legend} Threshold ${shown.threshold.toFixed(2)}.`);
      const file = new Blob([new XMLSerializer().serializeToString(whole)], { type: "image/svg+xml" });
      const href = URL.createObjectURL(name.endsWith("png") ? await asPng(file) : file);
      el("a", { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    };
  }
}
