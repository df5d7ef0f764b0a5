// A connection to the referee that mends itself.

const RETRY_MILLISECONDS = 700;

/**
 * @param {string} route
 * @param {(message: any) => void} receive
 * @param {() => void} lose Called when what was last received may no longer be true.
 */
export function follow(route, receive, lose) {
  const address = new URL(route, location.href).href.replace(/^http/, "ws");
  /** @type {WebSocket | undefined} */
  let socket;
  let retry = 0;
  const open = () => {
    clearTimeout(retry);
    if (socket) Object.assign(socket, { onmessage: null, onclose: null }).close();
    socket = new WebSocket(address);
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
    socket.onclose = () => {
      retry = window.setTimeout(open, RETRY_MILLISECONDS);
      lose();
    };
  };
  // A phone that has slept may hold a dead connection, and be told nothing of it.
  document.addEventListener("visibilitychange", () => !document.hidden && open());
  open();
}
