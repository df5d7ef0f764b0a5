// A connection to the referee that mends itself.

const RETRY_MILLISECONDS = 700;
/** Three of the referee's heartbeats. A phone that leaves the Wi-Fi is told nothing else. */
const SILENCE_MILLISECONDS = 12000;

/**
 * @param {string} route
 * @param {(message: any) => void} receive
 * @param {() => void} lose Called when what was last received may no longer be true.
 */
export function follow(route, receive, lose) {
  const address = new URL(route, location.href).href;
  /** @type {WebSocket | EventSource | undefined} */
  let channel;
  let timer = 0;
  /** @type {(next: () => void, milliseconds: number) => void} */
  const unlessHeard = (next, milliseconds) => {
    clearTimeout(timer);
    timer = window.setTimeout(next, milliseconds);
  };
  const close = () => channel && Object.assign(channel, { onmessage: null, onerror: null, onclose: null }).close();
  const fail = () => {
    close();
    unlessHeard(open, RETRY_MILLISECONDS);
    lose();
  };
  /** @param {MessageEvent} message */
  const onmessage = ({ data }) => {
    unlessHeard(fail, SILENCE_MILLISECONDS);
    receive(JSON.parse(data));
  };
  const open = () => {
    close();
    channel = location.protocol === "https:" ? new EventSource(address) : new WebSocket(address.replace("http", "ws"));
    Object.assign(channel, { onmessage, onerror: fail, onclose: fail });
    unlessHeard(fail, SILENCE_MILLISECONDS);
  };
  // A phone that has slept may hold a dead connection, and be told nothing of it.
  document.addEventListener("visibilitychange", () => !document.hidden && open());
  open();
}
