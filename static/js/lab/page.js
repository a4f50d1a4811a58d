// What every lab page shares: its set-up, the state in its address, requests, and the bar's and the lesson's controls.
import { byId, capital, copies, setText } from "../dom.js";
import { Words } from "../words.js";

export const setup = JSON.parse(byId("setup").textContent);
export const words = new Words(setup.words);
export const query = new URLSearchParams(location.search || setup.preset);
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** A CSV's column stands as it was typed, so only our own words change case. */
export const factWords = (fact) => (words.facts.has(fact) ? capital(words.fact(fact).words) : fact);
export const skillWords = (skill) => (words.skills.has(skill) ? words.skill(skill).toLowerCase() : skill);
export const edgeWords = (fact, skill) => `${factWords(fact)} → ${skillWords(skill)}`;

let writing;
/** Puts values (null removes one, a list repeats its name) in the address, so that every view is a link. */
export function remember(values) {
  for (const [name, value] of Object.entries(values)) {
    query.delete(name);
    for (const one of [value ?? []].flat()) query.append(name, one);
  }
  // Browsers refuse a flood of changes to the address, which a slider would make.
  clearTimeout(writing);
  writing = setTimeout(() => history.replaceState(null, "", `?${query}${location.hash}`), 150);
}

export function note(node, text) {
  node.hidden = !text;
  setText(node, text ?? "");
}

export function complain(error) {
  note(byId("problem"), error?.message);
  if (!error) return;
  byId("waiting").hidden = true;
  byId("problem").scrollIntoView({ block: "nearest" });
}

export async function ask(url, body) {
  const response = await fetch(url, { method: body ? "POST" : "GET", body, headers: { Accept: "application/json" } }).catch(() => null);
  if (response?.ok) return response.json();
  const passing = !response || response.status >= 500;
  const said = await response?.json().catch(() => null);
  const fallback = passing ? "The server cannot be reached just now. Try again in a moment."
    : response.status === 404 ? "This has been deleted." : "That was refused. Reload the page, then try again.";
  throw Object.assign(new Error(said?.error ?? fallback), { passing });
}

/** Yields the answers from an address for as long as they are wanted, and sits out a restart of the server. */
export async function* poll(url, ms) {
  // A class that waits in the queue must not crowd the server, so an answer that repeats is asked for less often.
  for (let failed = false, wait = ms, last; ; await pause(failed ? 2000 : wait)) {
    const answer = await ask(url).catch((error) => (error.passing ? complain(error) : Promise.reject(error)));
    if (answer && failed) complain();
    failed = !answer;
    const news = JSON.stringify([answer?.status, answer?.done, answer?.pending?.status]);
    [wait, last] = [news === last && answer?.status !== "running" ? Math.min(1.15 * wait, Math.max(ms, 1000)) : ms, news];
    if (answer) yield answer;
  }
}

/** The answer once a worker has made it. Meanwhile the page says what the worker is doing. */
export async function settled(url) {
  for await (const answer of poll(url, 250)) {
    byId("waiting").hidden = !answer.pending;
    if (!answer.pending) return answer;
    if (answer.pending.error) throw new Error(answer.pending.error);
    setText(byId("waiting").lastChild, `${answer.pending.stage}…`);
  }
}

/** Calls `show` with a job's status until it has ended, and returns the last. */
export async function follow(job, show, ms = 100) {
  show(job);
  if (job.status === "done" || job.status === "failed") return job;
  for await (const status of poll(`${job.url}status.json`, ms)) {
    show(status);
    if (status.status === "done" || status.status === "failed") return status;
  }
}

export function showProgress(bar, { status, done, total }) {
  bar.hidden = status === "done" || status === "failed";
  if (total) Object.assign(bar, { max: total, value: done });
  else bar.removeAttribute("value");
}

function setLarge(on) {
  sessionStorage.large = on ? "1" : "";
  document.body.classList.toggle("large", on);
  byId("large")?.setAttribute("aria-pressed", on);
}

setLarge(query.has("large") || Boolean(sessionStorage.large));
byId("large")?.addEventListener("click", () => {
  setLarge(!sessionStorage.large);
  remember({ large: sessionStorage.large || null });
});
if (byId("copy")) copies(byId("copy"), () => `${setup.origin}${location.pathname}?${query}`);

for (const form of document.querySelectorAll("[data-confirm]")) form.onsubmit = () => confirm(form.dataset.confirm);
addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
});

for (const choice of document.querySelectorAll(".quiz button")) {
  choice.onclick = () => {
    const right = "right" in choice.dataset;
    choice.className = right ? "right" : "wrong";
    setText(byId("verdict"), right ? `Right. ${byId("verdict").dataset.because}` : "Not that one. Look below, and try again.");
  };
}
