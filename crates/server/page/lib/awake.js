// Keeps the screen from going dark while nobody touches it.

/**
 * Until `signal` aborts, or else for as long as the page is open.
 * @param {AbortSignal} [signal]
 */
export function keepAwake(signal) {
  /** @type {WakeLockSentinel | undefined} */
  let lock;
  const hold = async () => {
    if (document.hidden || (lock && !lock.released)) return;
    // A low battery may forbid it, which is no reason to stop a game.
    const granted = await navigator.wakeLock?.request("screen").catch(() => undefined);
    if (signal?.aborted || (lock && !lock.released)) granted?.release();
    else lock = granted;
  };
  // A hidden page loses its lock, and Safari grants one only after a press.
  for (const kind of ["visibilitychange", "click"]) document.addEventListener(kind, hold, { signal });
  signal?.addEventListener("abort", () => lock?.release());
  hold();
}
