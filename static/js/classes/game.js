// A class's game: a student's own, or one that the instructor projects.
import { byId } from "../dom.js";
import { playLive } from "../room/live.js";
import { playReplay } from "../room/replay.js";
import { Screen } from "../room/screen.js";
import { followClass } from "./news.js";

const setup = JSON.parse(byId("setup").textContent);
const news = JSON.parse(byId("news").textContent);
const screen = new Screen(setup);
const phase = () => document.body.dataset.phase;
const leave = () => location.replace(byId("to-class").href);

function replayFromTheEnd() {
  history.replaceState(null, "", `?step=${setup.steps}`);
  playReplay(setup, screen);
}

if (setup.live) playLive(setup, screen, news ? leave : replayFromTheEnd);
else playReplay(setup, screen);

// A game in play costs the server no polls: whatever ends it, its socket says so.
new MutationObserver(() => phase() === "gone" && leave()).observe(document.body, { attributeFilter: ["data-phase"] });
if (news) followClass(news, {}, () => !setup.live || ["full", "idle"].includes(phase()));
