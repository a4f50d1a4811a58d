/** Calls `ask` again and again, never twice at once, and only while the page can be seen. */
export function poll(ask, everyMs) {
  let busy = false;
  async function once() {
    if (busy || document.hidden) return;
    busy = true;
    try {
      await ask();
    } finally {
      busy = false;
    }
  }
  setInterval(once, everyMs);
  document.addEventListener("visibilitychange", once);
}

/** The answer's JSON, {} if it has none, or { error, lost } if the server cannot be reached. */
export async function request(url, options = {}) {
  try {
    const response = await fetch(url, { headers: { Accept: "application/json" }, signal: AbortSignal.timeout(15000), ...options });
    if (response.status === 204) return {};
    if (response.status === 404) return { error: "That no longer exists. Reload the page." };
    if (!response.headers.get("Content-Type").includes("json")) return { error: "The server refused that. Reload the page." };
    return await response.json();
  } catch {
    return { error: "The server cannot be reached. Trying again…", lost: true };
  }
}
