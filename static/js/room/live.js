// A room that is being played.
import { byId, setText } from "../dom.js";
import { RoomSocket } from "../socket.js";
import { Presses } from "./presses.js";

const touch = matchMedia("(pointer: coarse)").matches;
const USE = touch ? "tap Use" : "press Space";
const ENDINGS = {
  gone: ["This game has been deleted"],
  full: ["There is no room just now", "Reload the page to try again."],
  idle: ["This game was put away", "It stood still for a long time. Reload the page to carry on."],
};

/** Calls `onOver` once the match has ended and is stored. */
export function playLive(setup, screen, onOver) {
  let status = {};
  let fresh = true;
  const send = (message) => socket.send(message);
  const presses = setup.seat == null ? null : new Presses(setup, byId("pad"), send, (action) => {
    if (action === "interact") screen.kitchen.nudge(setup.seat);
    screen.kitchen.show(presses.expected);
  });

  function setPhase(phase) {
    document.body.dataset.phase = phase;
    if (!presses) return;
    presses.running = phase === "playing" || phase === "thinking";
    presses.capturing = presses.running || phase === "countdown" || phase === "saving";
    if (!presses.running) presses.forget();
  }

  const socket = new RoomSocket(setup.base, {
    open: () => (fresh = true),
    frame(frame) {
      presses?.confirm(frame);
      screen.frame(presses?.expected ?? frame, { jump: fresh });
      setText(byId("hint"), presses ? hint(frame, setup) : "You are watching.");
      fresh = false;
    },
    status(next) {
      if (next.outage !== status.outage) screen.notice(next.outage && `${next.outage} The game goes on, and is saved as soon as it can be.`);
      if (next.gamma !== status.gamma) screen.mind?.gamma(next.gamma);
      if (setup.controls && next.tick_ms !== status.tick_ms) byId("pace").value = next.tick_ms;
      status = next;
      setPhase(status.phase);
      screen.tickMs = status.tick_ms;
      if (presses) presses.tickMs = status.tick_ms;
      screen.mind?.language(status.llm, status.pondering);
      screen.overlay(...overlay(status, setup));
      if (setup.controls) setText(byId("pause"), status.phase === "paused" ? "Resume" : "Pause");
    },
    work: ({ seats, deliveries }) => screen.team.work(seats, deliveries),
    models: ({ seats }) => screen.mind?.models(seats),
    decision: (message) => screen.mind?.decision(message),
    error: ({ message }) => screen.notice(message, 6000),
    lost() {
      setPhase("lost");
      screen.overlay("Reconnecting…", "Your seat is kept.");
    },
    closed(reason) {
      setPhase(reason);
      byId("live-bar").hidden = byId("pad").hidden = true;
      if (reason === "over") onOver();
      else screen.overlay(...ENDINGS[reason]);
    },
  });

  byId("live-bar").hidden = false;
  screen.overlay("Connecting…");
  if (setup.controls) wireControls(screen, send, () => status.phase === "paused");
}

function wireControls(screen, send, isPaused) {
  byId("pause").onclick = () => send({ type: isPaused() ? "resume" : "pause" });
  byId("single-step").onclick = () => send({ type: "step" });
  byId("pace").onchange = ({ target }) => send({ type: "pace", value: Number(target.value) });
  addEventListener("keydown", ({ code, ctrlKey, metaKey }) => {
    const button = { KeyP: "pause", Period: "single-step" }[code];
    if (button && !ctrlKey && !metaKey) byId(button).click();
  });
  if (!screen.mind) return;
  byId("gamma").disabled = false;
  byId("gamma").oninput = ({ target }) => {
    screen.mind.gamma(target.valueAsNumber);
    send({ type: "gamma", value: target.valueAsNumber });
  };
}

function overlay({ phase, countdown }, { seat, links }) {
  const howTo = seat == null ? "" : `You have the ${["blue", "green"][seat]} hat.\n` +
    (touch ? "Move with the pad. Face things and tap Use." : "Move with the arrows or WASD. Face things and press Space.");
  return {
    learning: ["Learning this kitchen…", "The agent is learning its causal model from recorded play. This happens once, and takes a few seconds (a minute for the published method)."],
    waiting: links.invite ? ["Waiting for your friend", "Send them this link.", { extra: "invite" }] : ["Waiting for the players"],
    countdown: [String(countdown), howTo, { look: "count" }],
    paused: ["Paused", "", { look: "light" }],
    thinking: ["The agent is thinking…", "", { look: "light" }],
    away: ["Paused", "The game goes on when its player is back."],
    saving: ["Time!"],
  }[phase] ?? [];
}

function hint({ bodies, pots }, { seat, cook_ticks: cookTicks }) {
  const full = pots.some(([, , onions]) => onions === 3);
  const ready = pots.some(([, , , ticks]) => ticks >= cookTicks);
  const room = pots.some(([, , onions]) => onions < 3);
  switch (bodies[seat][3]) {
    case "onion": return room ? `Face a pot and ${USE}. Three onions make a soup.` : "The pots are full. An empty counter can hold your onion.";
    case "dish": return ready ? `The soup is ready: face the pot and ${USE}.` : "Wait for a soup, or set the dish on an empty counter.";
    case "soup": return `Take it to SERVE and ${USE}.`;
    default: return full && bodies[1 - seat][3] !== "dish" ? `A soup needs a dish: face the dishes and ${USE}.` : `Face the onions and ${USE} to take one.`;
  }
}
