// The instructor's page, which is made to be projected. Every address here is relative to it.
import { byId, copies, el, setText } from "../dom.js";
import { ranked, showBoard } from "./board.js";
import { offerPartners } from "./partners.js";
import { poll, request } from "./poll.js";
import { Wall } from "./wall.js";

const form = byId("rules");
const partner = form.elements.partner;
const classModel = el("option", {}, "Class's model");
const labModels = el("optgroup", { label: "CausalPlan with a model from the lab" });
const wall = new Wall(byId("wall"), {
  score: showScores,
  remove: (id, nickname) => confirm(`Remove ${nickname}? Their games are deleted too.`) && act(`students/${id}/remove/`),
});
let state;
let heardAt;
let acts = 0; // a poll that began before a click ended knows less than the click's own answer
let starting = "";
let pollFailed = false;

function complain(text) {
  byId("problem").hidden = !text;
  setText(byId("problem"), text ?? "");
}

async function act(path, fields = {}) {
  const body = new FormData(form);
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  acts++;
  const answer = await request(path, { method: "POST", body });
  acts++;
  complain(answer.lost ? "The server cannot be reached. Try that again." : answer.error);
  if (answer.standings) hear(answer);
  return answer;
}

function hear(next) {
  if (!state || next.round?.number !== state.round?.number) showInvite(!next.round);
  [state, heardAt] = [next, performance.now()];
  wall.show(state.standings, state.round);
  showControls();
  showLabModels();
  showModel();
  showScores();
  showClock();
}

function showInvite(shown) {
  byId("invite").hidden = !shown;
  byId("show-code").ariaExpanded = shown;
}

function showControls() {
  const { round, standings, removed, learned } = state;
  const switches = { ...state, shares_model: learned?.shared };
  for (const box of document.querySelectorAll("[data-switch]")) box.checked = switches[box.dataset.switch];
  byId("wall-hint").hidden = !round || !standings.length;
  byId("nobody").hidden = standings.length > 0;
  byId("end").hidden = !round?.running;
  Object.assign(byId("start"), { hidden: Boolean(round?.running), disabled: Boolean(starting) || !standings.length });
  byId("start").classList.toggle("busy", Boolean(starting));
  setText(byId("start"), starting || `Start round ${(round?.number ?? 0) + 1}`);
  byId("readmit").hidden = !removed;
  setText(byId("readmit"), `Let removed students join again (${removed})`);
}

function showModel() {
  const { learned, round } = state;
  const played = round && (round.number > 1 || Object.values(round.games).some(({ open }) => !open));
  const busy = ["waiting", "running"].includes(learned?.status);
  byId("learn").disabled = !played || busy;
  byId("graph").hidden = byId("adopt").hidden = byId("share-model").hidden = !learned?.partner;
  const idle = played ? "Learn a causal graph from what the students did." : "After a round, learn a causal graph from the students' games.";
  setText(byId("learned"), busy ? "Learning…" : learned?.error || learned?.title || idle);
  if (!learned?.partner) return;
  byId("graph").href = learned.url;
  classModel.value = learned.partner;
  if (!classModel.isConnected) partner.options[0].after(classModel);
  byId("adopt").disabled = classModel.selected;
  setText(byId("adopt"), classModel.selected ? "✓ Next partner" : "Make it the partner");
}

function choosePartner(chef) {
  if ([...partner.options].some(({ value }) => value === chef)) partner.value = chef;
}

function showLabModels() {
  const offered = state.lab_partners.filter(([chef]) => chef !== state.learned?.partner);
  if (String(offered.map(([chef]) => chef)) === String([...labModels.children].map(({ value }) => value))) return;
  const chosen = partner.selectedOptions[0];
  labModels.replaceChildren(...offered.map(([value, title]) => el("option", { value }, title)));
  if (offered.length) partner.append(labModels);
  else labModels.remove();
  if (!chosen.isConnected) choosePartner(chosen.value);
}

function showScores() {
  byId("no-scores").hidden = Boolean(state.round);
  byId("board").hidden = !state.round;
  showBoard(byId("board"), ranked(state.standings.map((one) => {
    const live = wall.liveScore(one.id);
    return live ? { ...one, points: one.points + live, total: one.total + live } : one;
  })));
}

function showClock() {
  const { round, standings: { length }, locked } = state;
  const left = round?.running ? round.ends_in - (performance.now() - heardAt) / 1000 : 0;
  const early = round && left > round.seconds;
  const seconds = Math.ceil(Math.max(0, early ? left - round.seconds : left));
  const size = `${length} ${length === 1 ? "student" : "students"}${locked ? ", locked" : ""}`;
  const phase = round && `Round ${round.number}${early ? " starts in" : round.running ? "" : " is over"}`;
  setText(byId("phase"), round ? `${size} · ${phase}` : size);
  const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  setText(byId("clock"), !round?.running ? "" : early ? seconds : seconds ? time : "Time!");
}

function partnerChanged() {
  offerPartners(form);
  showModel();
}

form.onsubmit = async (event) => {
  event.preventDefault();
  for (starting = "Starting…"; starting; ) {
    showControls();
    starting = (await act("start/")).again;
    if (starting) await new Promise((wake) => setTimeout(wake, 1000));
  }
  showControls();
};
form.onchange = partnerChanged;
// It takes the place of Start, so the second half of a double click would end the round at once.
byId("end").onclick = ({ detail }) => void (detail < 2 && act("end/"));
byId("readmit").onclick = () => act("readmit/");
byId("adopt").onclick = () => {
  classModel.selected = true;
  showModel();
};
byId("show-code").onclick = () => showInvite(byId("invite").hidden);
byId("delete").onsubmit = () => confirm("Delete this class, with its students, their games and the models learned from them?");
for (const box of document.querySelectorAll("[data-switch]")) {
  box.onchange = () => act("switch/", { name: box.dataset.switch, on: box.checked });
}
copies(byId("copy"), () => byId("copy").dataset.link);

hear(JSON.parse(byId("state").textContent));
choosePartner(partner.dataset.chosen);
partnerChanged();
setInterval(showClock, 200);
poll(async () => {
  const before = acts;
  const next = await request("state/");
  if (next.error || pollFailed) complain(next.error);
  pollFailed = Boolean(next.error);
  if (next.standings && before === acts) hear(next);
}, 1000);
