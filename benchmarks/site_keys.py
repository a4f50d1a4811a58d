"""In Chromium: the time from a key to the painted frame that shows it, with and without network delay.

python -m benchmarks.site_keys FOLDER
"""

import asyncio
import shutil
import statistics
import sys
import threading
import time

from playwright.sync_api import Page, sync_playwright

from tests.servers import Site, free_port

# A task queued from an animation frame runs once that frame has been painted.
WATCH = """() => {
  const canvas = document.getElementById("kitchen");
  const own = () => JSON.stringify(JSON.parse(canvas.dataset.chefs)[0].slice(0, 3));
  Object.assign(window, { delays: [], corrections: 0 });
  let pressed, shown = own();
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  new MutationObserver(() => {
    if (own() === shown) return;
    shown = own();
    if (!pressed) return window.corrections++;
    const since = pressed;
    pressed = null;
    requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - since)));
  }).observe(canvas, { attributeFilter: ["data-chefs"] });
}"""
PACING = ["ArrowRight"] * 2 + ["ArrowLeft"] * 2


async def delay(port: int, to: int, seconds: float) -> None:
    """A relay on loopback that holds whatever passes, each way."""

    async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        later = asyncio.get_running_loop().call_later
        while data := await reader.read(65536):
            later(seconds, writer.write, data)
        later(seconds + 0.01, writer.close)

    async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        back, onward = await asyncio.open_connection("127.0.0.1", to)
        await asyncio.gather(carry(reader, onward), carry(back, writer), return_exceptions=True)

    await (await asyncio.start_server(relay, "127.0.0.1", port)).serve_forever()


def measure(page: Page, port: int) -> str:
    # The agent cooks on its own side of this kitchen, so that any correction is the prediction's fault.
    page.goto(f"http://127.0.0.1:{port}/?kitchen=asymmetric_advantages")
    page.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_selector("body[data-phase=playing]")
    page.keyboard.press("ArrowLeft")
    time.sleep(0.5)
    page.evaluate(WATCH)
    for key in PACING * 25:
        page.keyboard.press(key)
        time.sleep(0.17)
    delays, corrections = page.evaluate("[delays, corrections]")
    return (
        f"{len(delays)} keys shown after {statistics.median(delays):.0f} ms (median), "
        f"{statistics.quantiles(delays, n=20)[-1]:.0f} ms (95%); {corrections} corrections"
    )


def main() -> None:
    with Site(sys.argv[1]) as site, sync_playwright() as playwright:
        far = free_port()
        threading.Thread(target=asyncio.run, args=[delay(far, site.port, 0.05)], daemon=True).start()
        time.sleep(10)  # the other workers' start
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, port in {"loopback": site.port, "100 ms round trip": far}.items():
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            print(f"{name}: {measure(page, port)}")
            page.close()


if __name__ == "__main__":
    main()
