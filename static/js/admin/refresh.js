// While a page has something marked data-moving, its data-live parts follow the server.

const PAUSE_MS = 1000;

async function follow() {
  let pause = PAUSE_MS;
  while (document.querySelector("[data-moving]")) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    if (document.hidden) continue;
    const began = performance.now();
    try {
      const response = await fetch(location.href);
      if (response.redirected || response.status === 404) return location.reload();
      if (response.ok) update(new DOMParser().parseFromString(await response.text(), "text/html"));
    } catch {
      // The server is restarting, and the next round will find it.
    }
    // A large page is asked for less often, so that following it costs the server little.
    pause = Math.min(Math.max(PAUSE_MS, 10 * (performance.now() - began)), 10 * PAUSE_MS);
  }
}

function update(page) {
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    if (!fresh || fresh.isEqualNode(part)) continue;
    const controls = (node) => [...node.querySelectorAll("a, button")];
    const focused = controls(part).indexOf(document.activeElement);
    const scrolled = [...part.querySelectorAll(".scrolls")].map((box) => box.scrollLeft);
    part.replaceWith(fresh);
    controls(fresh)[focused]?.focus({ preventScroll: true });
    fresh.querySelectorAll(".scrolls").forEach((box, index) => (box.scrollLeft = scrolled[index] ?? 0));
  }
}

follow();
