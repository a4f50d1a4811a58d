import { byId, copies } from "../dom.js";
import { playLive } from "./live.js";
import { playReplay } from "./replay.js";
import { Screen } from "./screen.js";

const setup = JSON.parse(byId("setup").textContent);
const screen = new Screen(setup);

for (const button of document.querySelectorAll("[data-link]")) copies(button, () => button.dataset.link);

if (setup.live) playLive(setup, screen, () => playReplay(setup, screen));
else playReplay(setup, screen);
