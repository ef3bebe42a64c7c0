// The live table: turns the server's messages into a board, for a spectator or for a person.

import "./table-words.js";
import { el, fill, fragment } from "./api.js";
import { Board } from "./board.js";
import { startClock, stopClock } from "./countdown.js";
import { mountHeader, onLanguage, t } from "./i18n.js";
import { narrate, narrateEvent, notify } from "./notices.js";
import { Player } from "./player.js";
import { resultLine } from "./result.js";
import { hideSheet, showMatch, showMessage, showResult } from "./sheet.js";
import { connect } from "./socket.js";
import { isOver, matchPanel } from "./standings.js";
import { applyEvent, endHand, newHand } from "./state.js";
import { listenToKeys } from "./table-keys.js";

const WISHES = { events: true, verdicts: true, sync: true, hints: true, onlooker: true };
const RESULT_STAYS = 6000; // for a spectator, whom the table does not wait for
const KEPT_REMARKS = 100;
const ENDS_TURN = ["discard", "added_kong", "win"];

const byId = (id) => document.getElementById(id);
const given = fragment();
const board = new Board(byId("board"));

let match = null;
let state = null;
let ended = null; // the hand whose result is on show
let refusal = null;
let isLost = false;
let owesReady = false;
let remarks = [];
let pending = null; // what is to happen once the board has been drawn

function socketPath() {
  const part = (name) => encodeURIComponent(given.get(name) || "-");
  const tail = given.has("seat") ? `seats/${part("seat")}?token=${part("token")}` : "watch";
  return `/api/matches/${part("match")}/${tail}`;
}

const send = connect(socketPath(), { onMessage, onClose, isDone: () => isOver(match) });
const player = given.has("seat") ? new Player({ board, send, redraw: draw }) : null;

function draw() {
  const seat = player?.chair;
  if (state && seat) {
    player.render(state);
    board.render(state, { seat, open: [seat], hand: player.hand.element });
  } else if (state) {
    board.render(state);
  }
  if (match) {
    document.title = `${match.title || t("table.untitled")} · tai16`;
    fill(byId("match"), matchPanel(match));
  }
  if (refusal) showMessage(refusal);
  else if (ended) showResult(ended, player && !isOver(match) ? "table.next" : "table.continue", goOn);
  else if (!match) showMessage("link.connecting");
  else if (!state || isOver(match)) showMatch(match);
  else hideSheet();
}

/** Draw once for a burst of messages, such as the hand so far, and then run `effect`. */
function drawSoon(effect) {
  if (!pending) {
    pending = [];
    setTimeout(() => {
      const effects = pending;
      pending = null;
      draw();
      effects.forEach((each) => each());
    });
  }
  if (effect) pending.push(effect);
}

function goOn() {
  if (owesReady) send({ type: "ready" });
  ended = null;
  owesReady = false;
  draw();
}

function showRemarks() {
  const list = byId("remarks");
  const item = ({ name, text }) => el("li", {}, el("b", {}, name), " ", text);
  if (remarks.length === list.children.length + 1) list.append(item(remarks.at(-1)));
  else fill(list, remarks.map(item));
  list.scrollTop = list.scrollHeight;
}

const handKey = ({ game, number }) => `${game}/${number}`;

// A handler may return what is to happen after the next drawing.
const HANDLERS = {
  hello: () => void send({ type: "ready", ...WISHES }),
  match(message) {
    match = message;
    if (!isOver(match)) return null;
    player?.settle();
    return stopClock;
  },
  table(message) {
    state = newHand(message);
    // After a reconnection this hand's remarks come again.
    remarks = remarks.filter(({ hand }) => hand !== handKey(state)).slice(-KEPT_REMARKS);
    showRemarks();
    if (player) [ended, owesReady] = [null, false];
    return stopClock;
  },
  hand_start({ seat }) {
    player.sit(seat);
    notify();
    send({ type: "ready" });
  },
  event(event) {
    player?.settle();
    applyEvent(state, event);
    narrateEvent(state, event);
    return () => {
      if (ENDS_TURN.includes(event.kind)) stopClock(board.sideOf(event.seat).clock);
      board.announce(event);
    };
  },
  clock: ({ seat, left }) => () => player?.request || startClock(board.sideOf(seat).clock, left),
  request(request) {
    player.request = request;
    return () => player.request === request && player.ask(request);
  },
  verdict: (message) => player.hearVerdict(message),
  fault: (message) => player.hearFault(message),
  hand_end(message) {
    player?.settle();
    endHand(state, message);
    narrate(resultLine(state));
    const hand = (ended = state);
    owesReady = Boolean(player);
    if (!player) setTimeout(() => ended === hand && goOn(), RESULT_STAYS);
    return stopClock;
  },
  say({ seat, text }) {
    remarks.push({ hand: handKey(state), name: state.players[seat], text });
    showRemarks();
    return () => board.say(seat, text);
  },
};

function onMessage(message) {
  if (isLost) notify();
  isLost = false;
  drawSoon(HANDLERS[message.type]?.(message));
}

function onClose(finalCode) {
  player?.settle();
  stopClock();
  isLost = !finalCode;
  if (finalCode) refusal = `link.${finalCode}`;
  notify(isLost && t("link.lost"));
  draw();
}

byId("talk").addEventListener("submit", (event) => {
  event.preventDefault();
  const line = byId("line");
  if (line.value.trim() && send({ type: "say", text: line.value })) line.value = "";
  line.blur();
});
for (const id of ["talk", "help", "hints-panel"]) byId(id).hidden = !player;
byId("board").classList.toggle("seated", Boolean(player));
addEventListener("hashchange", () => location.reload());
mountHeader();
onLanguage(draw);
listenToKeys();
draw();
