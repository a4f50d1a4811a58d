// A room's socket, which reconnects by itself. The close codes are those of webapp/rooms/viewer.py.

const FINAL = { 4001: "over", 4002: "gone", 4003: "full", 4004: "idle" };
const SILENT_MS = 6000;

export class RoomSocket {
  #url; #on; #socket; #watchdog; #failures = 0;

  /** `on` has a handler for each type of message, and for `open`, `lost` and `closed(reason)`; all optional. */
  constructor(base, on, { thumbnail = false } = {}) {
    this.#url = `${location.origin.replace("http", "ws")}${base}socket${thumbnail ? "?thumbnail" : ""}`;
    this.#on = on;
    this.#connect();
  }

  send(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  close() {
    clearTimeout(this.#watchdog);
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
  }

  #connect() {
    this.#socket = new WebSocket(this.#url);
    this.#socket.onopen = () => this.#on.open?.();
    this.#socket.onclose = ({ code }) => this.#ended(code);
    this.#socket.onmessage = ({ data }) => {
      this.#failures = 0;
      this.#expectNews();
      const message = JSON.parse(data);
      this.#on[message.type]?.(message);
    };
    this.#expectNews();
  }

  /** A room speaks at least once a second, so silence means that the connection has died unnoticed. */
  #expectNews() {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.#ended(), SILENT_MS);
  }

  #ended(code) {
    this.close();
    if (code in FINAL) return this.#on.closed?.(FINAL[code]);
    this.#on.lost?.();
    const wait = Math.min(200 * 2 ** this.#failures++, 2000) * (0.5 + Math.random());
    this.#watchdog = setTimeout(() => this.#connect(), wait);
  }
}
