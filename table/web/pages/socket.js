// A WebSocket of JSON messages that comes back by itself.

const FINAL_CODES = [4000, 4401, 4404]; // replaced, wrong token, no such match
const [FIRST_PAUSE, LONGEST_PAUSE] = [400, 8000];

/** `onClose` gets the code if trying again cannot help, else null. Returns a `send` function,
 * which tells whether the message left. */
export function connect(path, { onMessage, onClose, isDone }) {
  let socket;
  let pause = FIRST_PAUSE;

  function open() {
    socket = new WebSocket(location.origin.replace("http", "ws") + path);
    socket.onmessage = ({ data }) => {
      pause = FIRST_PAUSE;
      onMessage(JSON.parse(data));
    };
    socket.onclose = ({ code }) => {
      if (isDone()) return;
      const isFinal = FINAL_CODES.includes(code);
      onClose(isFinal ? code : null);
      if (!isFinal) setTimeout(open, pause);
      pause = Math.min(2 * pause, LONGEST_PAUSE);
    };
  }

  open();
  return (message) => {
    const isOpen = socket.readyState === WebSocket.OPEN;
    if (isOpen) socket.send(JSON.stringify(message));
    return isOpen;
  };
}
