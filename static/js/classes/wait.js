// A student's page between rounds.
import { byId, el, setText } from "../dom.js";
import { drawSprite } from "../sprites.js";
import { ranked, showBoard } from "./board.js";
import { followClass } from "./news.js";

const LEADERS = 5;
const NEXT = "The next round starts here by itself.";

function words({ round, games, play }, mine, players) {
  if (play) return [`Round ${round.number}`, "Get ready!", ""];
  const game = games.find((one) => one.round === round?.number);
  if (!round) return ["", "You're in!", "Look for your nickname on the screen."];
  if (!game) return [`Round ${round.number}`, round.running ? "It is nearly over" : "It is over", "You will be in the next one."];
  const place = mine?.place ? `Place ${mine.place} of ${players}` : round.running ? "Waiting for the others to finish." : "";
  return [`Round ${round.number}`, `${game.points} points`, place];
}

function show(news) {
  const rows = ranked(news.standings ?? []);
  const mine = rows.find(({ id }) => id === news.me);
  words(news, mine, rows.filter(({ place }) => place).length).forEach((text, index) => setText(byId(["kicker", "headline", "detail"][index]), text));
  byId("board-card").hidden = !rows.length;
  showBoard(byId("board"), rows.filter((row, index) => index < LEADERS || row === mine), news.me);
  byId("games-card").hidden = !news.games.length;
  byId("games").replaceChildren(...news.games.map(({ round, points, url }) =>
    el("li", {}, `Round ${round}`, el("b", {}, `${points} points`), el("a", { href: url, "aria-label": `Replay round ${round}` }, "Replay"))));
  Object.assign(byId("model"), { hidden: !news.model, href: news.model ?? "" });
}

for (const canvas of document.querySelectorAll("[data-sprite]")) {
  drawSprite(canvas.getContext("2d"), canvas.dataset.sprite, 0, 0, canvas.width);
}
const reach = (reached) => setText(byId("next"), reached ? NEXT : "Reconnecting… Your place is kept.");
reach(true);
followClass(JSON.parse(byId("news").textContent), { news: show, reach });
