// Gets the visitor in, and keeps them connected. Text from the server is only ever set as text.
import { openScreen } from "./screen.js";

const $ = (id) => document.getElementById(id);
const page = crypto.getRandomValues(new Uint32Array(4)).join("-");
const RETRY_MS = [250, 500, 1000, 2000];

let hall, screen, socket, retry;
let code = "";
let failures = 0;
let wanted = false;

async function greet(fresh = false) {
  const answer = await fetch("hello", { method: "POST", body: JSON.stringify({ code, fresh }) });
  if (!answer.ok) throw new Error(answer.status === 403 ? await answer.text() : "");
  hall = await answer.json();
  document.documentElement.lang = hall.language;
  for (const element of document.querySelectorAll("[data-says]")) {
    element.textContent = hall.words[element.dataset.says];
  }
}

function showDoor(said) {
  const label = (id, text) => {
    $(id).hidden = !text;
    $(id).textContent = text;
  };
  wanted = false;
  $("said").textContent = said || hall.invited || hall.problem || "";
  label("enter", hall.player);
  label("join", hall.invited || (hall.open && !hall.player) ? hall.words[hall.player ? "join_anew" : "join"] : "");
  $("join").className = hall.player ? "quiet" : "";
  $("other").hidden = Boolean(hall.player);
  $("status").hidden = $("bar").hidden = true;
  $("door").hidden = false;
  document.title = "Cardhall";
}

async function connect(proof = {}) {
  const terminal = await screen;
  clearTimeout(retry);
  wanted = true;
  const own = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
  const old = socket;
  let goodbye, shown;
  socket = own;
  old?.close(4000);
  own.binaryType = "arraybuffer";
  own.onopen = () => {
    const { size, touch } = terminal;
    own.send(JSON.stringify({ page, size: size(), language: hall.language, touch, ...proof }));
  };
  own.onmessage = ({ data }) => {
    if (typeof data === "string") {
      goodbye = JSON.parse(data);
      return;
    }
    if (!shown) {
      shown = $("door").hidden = $("status").hidden = true;
      failures = 0;
      forgetCode();
      terminal.start(hall.words);
    }
    terminal.write(new Uint8Array(data));
  };
  own.onclose = async () => {
    if (socket !== own) return;
    if (goodbye && !goodbye.again) {
      wanted = false;
      await greet().catch(() => {});
      showDoor(goodbye.said);
      return;
    }
    $("status").textContent = hall.words.reconnecting;
    $("status").hidden = false;
    // A code that was sent may have been spent. If it was not, the door offers it again.
    retry = setTimeout(connect, RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)]);
  };
}

function forgetCode() {
  code = "";
  history.replaceState(null, "", location.pathname);
}

async function arrive() {
  code = location.hash.match(/join[-\w]+/i)?.[0] ?? "";
  try {
    await greet();
  } catch (error) {
    $("said").textContent = error.message || "⟳";
    setTimeout(arrive, 3000);
    return;
  }
  if (hall.player && !hall.invited) connect();
  else showDoor();
}

function comeBack() {
  if (wanted && !document.hidden && socket?.readyState !== WebSocket.OPEN) connect();
}

$("enter").onclick = () => connect();
$("join").onclick = async () => {
  if (hall.player) await greet(true);
  connect(hall.invited ? { code } : {});
};
$("log-in").onsubmit = (event) => {
  event.preventDefault();
  connect(Object.fromEntries(new FormData(event.target)));
  event.target.password.value = "";
};
document.addEventListener("visibilitychange", comeBack);
// After a change of network, the old socket looks open for a long time.
addEventListener("online", () => wanted && connect());
addEventListener("hashchange", arrive);

screen = openScreen((message) => socket?.readyState === WebSocket.OPEN && socket.send(message));
arrive();
