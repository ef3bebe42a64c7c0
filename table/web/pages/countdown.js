// The ring that counts down on a seat's plate. One runs at a time.

const URGENT_SECONDS = 3;
let running = null;

/** Stop the clock; with `node`, only if it runs there. */
export function stopClock(node = running?.node) {
  if (!running || running.node !== node) return;
  clearInterval(running.timer);
  running.node.hidden = true;
  running = null;
}

export function startClock(node, seconds) {
  stopClock();
  const deadline = performance.now() + 1000 * seconds;
  function tick() {
    const left = Math.max(0, (deadline - performance.now()) / 1000);
    node.textContent = left < 100 ? Math.ceil(left) : `${Math.floor(left / 60)}′`;
    node.style.setProperty("--share", left && left / seconds);
    node.classList.toggle("urgent", left < Math.min(URGENT_SECONDS, seconds / 3));
  }
  running = { node, timer: setInterval(tick, 100) };
  node.hidden = false;
  tick();
}
