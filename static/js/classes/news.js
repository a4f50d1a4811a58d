// Between games, a student's page listens for the next round and goes there by itself.
import { poll, request } from "./poll.js";

const EVERY_MS = 1500;

/** `listening` says when to ask at all. `on.news` gets each change, and `on.reach` whether the server answers. */
export function followClass(first, on = {}, listening = () => true) {
  let version = first.version ?? "";
  let leaving = false;
  function go(url) {
    leaving = true;
    location.replace(url);
  }
  function hear(news) {
    version = news.version;
    on.news?.(news);
    if (news.play && news.play !== location.pathname) go(news.play);
  }
  // A page that Back restores from the browser's cache would show an old round.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  poll(async () => {
    if (leaving || !listening()) return;
    const news = await request(`${first.url}?after=${version}`);
    on.reach?.(!news.error);
    if (news.outside) go(first.home);
    else if (news.version) hear(news);
  }, EVERY_MS);
  if (first.version) hear(first);
}
