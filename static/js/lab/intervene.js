// One decision under the visitor's hands. The server makes it anew for each change, with the code that plays.
import { Breakdown } from "../breakdown.js";
import { byId, capital, el, fixed, setText } from "../dom.js";
import { KitchenView } from "../kitchen.js";
import { Words } from "../words.js";
import { confounding, contrast } from "./evidence.js";
import { ask, complain, edgeWords, factWords, note, query, remember, settled, setup, skillWords, words } from "./page.js";
import { Surgery } from "./surgery.js";

const HINT = "Lit facts hold; a dot marks a flip that would change the decision.";
const REACH = " A flip changes what the causal model is told. Only the hands also change in the kitchen, for the verifier and the language model.";
const ITEMS = { nothing: "nothing", onion: "an onion", dish: "a dish", soup: "a soup" };
const POTS = { 0: "empty", 1: "1 onion", 2: "2 onions", cooking: "cooking", ready: "ready" };
const { model } = setup;
const chips = new Map();
let report, shown, kitchen, breakdown, surgery, busy = false, stale = false, retry;

/** One request at a time, and always one for the latest state. */
async function update(values = {}) {
  remember(values);
  stale = true;
  if (busy) return;
  busy = true;
  while (stale) {
    stale = false;
    await ask(`${model.url}decision.json?${query}`).then(show).catch(complain);
  }
  busy = false;
}

function show(answer) {
  shown = answer;
  const { before, after, pivots } = answer;
  complain();
  byId("tool").hidden = false;
  if (answer.frame) showScene(answer);
  else document.querySelector(".bench").classList.add("tabular");
  for (const [fact, chip] of chips) {
    chip.setAttribute("aria-pressed", after.facts.includes(fact));
    chip.classList.toggle("flipped", after.facts.includes(fact) !== before.facts.includes(fact));
    chip.classList.toggle("pivot", Object.hasOwn(pivots, fact));
  }
  const changed = query.has("flip") || query.has("edit");
  const same = before.skill === after.skill;
  byId("outcome").replaceChildren(
    same ? "" : el("s", {}, words.skill(before.skill)), same ? "" : " → ", el("b", {}, words.skill(after.skill)), changed && same ? el("small", {}, " as before") : "");
  note(byId("why"), answer.why && `“${answer.why}”`);
  byId("reset").disabled = !query.has("flip");
  breakdown.show(after);
  surgery.suggest(before.skill);
  point();
  clearTimeout(retry);
  if (answer.scoring) retry = setTimeout(update, 700);
}

function showScene({ rows, frame, controls, after, played }) {
  if (!kitchen) {
    kitchen = new KitchenView(byId("kitchen"), rows, { labels: after.seat ? ["You", "Me"] : ["Me", "You"], cookTicks: setup.words.cook_ticks });
    const field = (name, label, choices) => el("label", {}, label, el("select", { name }, Object.entries(choices).map(([value, text]) => el("option", { value }, text))));
    byId("arrange").append(field("me", "I hold", ITEMS), field("you", "You hold", ITEMS),
      ...controls.pots.map((_, index) => field(`pot${index}`, controls.pots.length > 1 ? `Pot ${index + 1}` : "The pot", POTS)), field("counter", "On a counter", ITEMS));
    byId("arrange").onchange = ({ target }) => update({ [target.name]: target.value, flip: null });
    byId("gamma").oninput = ({ target }) => update({ gamma: target.value });
    byId("gamma").value = after.gamma;
  }
  kitchen.show(frame, { jump: true });
  const values = { ...controls, ...Object.fromEntries(controls.pots.map((pot, index) => [`pot${index}`, pot])) };
  for (const list of byId("arrange").querySelectorAll("select")) list.value = values[list.name];
  setText(byId("gamma-value"), `γ ${fixed(after.gamma)}`);
  const match = query.has("match") && el("a", { href: `/m/${encodeURIComponent(query.get("match"))}/replay/?step=${frame.step}` }, `step ${frame.step} of a match`);
  const other = new URLSearchParams([["seat", 1 - after.seat], ...[...query].filter(([name]) => name !== "seat" && name !== "flip")]);
  const swap = el("a", { href: `?${other}` }, "Swap seats");
  const origin = match ? ["From ", match, ". "] : query.has("example") ? ["From a game that was played. "] : ["“I” am the agent, and “you” are its partner. ", swap];
  byId("origin").replaceChildren(...origin, played ? `What was played: ${skillWords(played)}.` : "");
}

function point(fact) {
  kitchen?.light(fact && words.fact(fact).where, shown.after.seat);
  breakdown.point(fact);
  for (const [name, chip] of chips) chip.classList.toggle("pointed", name === fact);
  const result = Object.hasOwn(shown.pivots, fact) ? ` Flip it, and the choice becomes: ${skillWords(shown.pivots[fact])}.` : "";
  setText(byId("readout"), fact ? `${capital(words.clause(fact, shown.after.facts.includes(fact)))} (${fact}).${result}` : HINT + (kitchen ? REACH : ""));
}

function flip(fact) {
  const group = report.groups.find((facts) => facts.includes(fact)) ?? [fact];
  const others = query.getAll("flip").filter((other) => !group.includes(other));
  update({ flip: chips.get(fact).classList.contains("flipped") ? others : [...others, fact] });
}

function listFacts() {
  const topics = new Map();
  for (const fact of report.facts) {
    const { topic, short } = words.fact(fact);
    const chip = el("button", { type: "button", class: "chip", "aria-label": factWords(fact), "data-fact": fact }, short);
    Object.assign(chip, { onclick: () => flip(fact), onpointerenter: () => point(fact), onfocus: () => point(fact), onpointerleave: () => point() });
    chips.set(fact, chip);
    topics.set(topic, [...(topics.get(topic) ?? []), chip]);
  }
  byId("facts").append(...[...topics].map(([topic, members]) => el("div", { role: "group", "aria-label": topic || "Facts" }, topic && el("h3", {}, topic), el("div", {}, members))));
  byId("reset").onclick = () => update({ flip: null });
}

function listCases() {
  const list = byId("case");
  byId("cases").hidden = !report.confounded.length;
  if (!report.confounded.length) return;
  list.append(...report.confounded.map(({ fact, skill }, index) => el("option", { value: index }, edgeWords(fact, skill))));
  list.selectedIndex = Math.min(Math.abs(parseInt(query.get("case"))) || 0, list.length - 1);
  const showCase = () => {
    const { fact, skill } = report.confounded[list.value];
    byId("contrast").replaceChildren(el("div", { class: "figures" }, contrast(report, fact, skill)),
      el("p", {}, "Seeing counts what followed in the data. Doing sets the fact in every situation and asks the model. ", confounding(report, fact, skill), " ",
        el("a", { href: `${model.url}?${new URLSearchParams({ fact, skill })}` }, "All the evidence")));
  };
  list.onchange = () => {
    remember({ case: list.value });
    showCase();
  };
  showCase();
}

async function start() {
  ({ report } = await settled(`${model.url}report.json`));
  const own = new Words(setup.words);
  own.skills = new Map(report.skills.map((skill) => [skill, words.skill(skill)]));
  breakdown = new Breakdown(byId("breakdown"), byId("shares"), own, point);
  surgery = new Surgery(model, report, (edit) => update({ edit }));
  listFacts();
  listCases();
  await update({ model: model.name });
  if (location.hash) byId(location.hash.slice(1))?.scrollIntoView();
}

document.querySelector("[data-open]")?.addEventListener("change", ({ target }) => {
  const kept = [...query].filter(([name]) => /^(match|step|seat|me|you|pot\d|counter|gamma)$/.test(name));
  location.assign(`?${new URLSearchParams([["model", target.value], ...kept])}`);
});
start().catch(complain);
