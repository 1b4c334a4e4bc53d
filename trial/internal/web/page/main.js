// The connection to a trial, and the controls that follow its state.
import { button, element, onSubmit, say } from "./dom.js";
import { beginRun, endRun } from "./history.js";
import { terminal } from "./screen.js";
import { closeStep, note, setStep } from "./steps.js";

/** The number of the sequence through which the trial says what it does. Model and tool text cannot hold one. */
const MARK = 7717;
const CLEAR = "\x15";
const CANCEL = "\x18";

const prompt = element("prompt", HTMLTextAreaElement);
const tooLong = `Limit reached: ${prompt.dataset.limit} characters a prompt.`;
/** @type {WebSocket | undefined} */
let socket;
/** @type {"idle" | "starting" | "ready" | "working" | "quitting" | "ended"} */
let state = "idle";
let turn = 0;
let sentFromHere = false;
let removed = false;

/** @param {typeof state} next @param {string} text @param {Parameters<typeof say>[2]} [tone] */
function enter(next, text, tone) {
  if (state === "quitting" && next !== "ended") return;
  state = next;
  say("status", text, tone);
  button("connect").disabled = state !== "idle" && state !== "ended";
  button("connect").textContent = { idle: "Connect", ended: "Start again" }[String(state)] ?? "Connected";
  button("quit").disabled = socket?.readyState !== WebSocket.OPEN || state === "quitting";
  button("send").disabled = state !== "ready";
  button("cancel").disabled = state !== "working";
  button("follow-up").disabled = state !== "ready" || turn !== 2;
  prompt.disabled = state === "ended";
}

/** @param {{ keys: string } | { columns: number, rows: number } | { quit: true }} message */
function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

/** Sends in pieces that the server's limit on a message allows. @param {string} keys */
function type(keys) {
  for (const piece of keys.match(/.{1,2048}/gsu) ?? []) send({ keys: piece });
}

const sendSize = () => send({ columns: terminal.cols, rows: terminal.rows });

/** @param {string} reason why a prompt was not sent */
function refuse(reason) {
  sentFromHere = false;
  enter("ready", reason, "bad");
}

/** @param {string} mark */
function follow(mark) {
  const [event, subject, outcome = ""] = mark.split(";");
  if (event === "ready") {
    turn = Number(subject);
    setStep(turn, "current");
    enter("ready", `Ready for prompt ${turn} of 2`, "good");
    // A button loses the focus when it is disabled.
    if (document.activeElement?.matches("body, :disabled")) prompt.focus({ preventScroll: true });
  } else if (event === "working") {
    if (sentFromHere || prompt.value === prompt.defaultValue) prompt.value = "";
    sentFromHere = false;
    enter("working", `Pi is working on prompt ${turn} of 2`, "busy");
  } else if (event === "refused") refuse(subject === "long" ? tooLong : "Write a prompt first.");
  else if (event === "closed") closeStep(turn, outcome);
  else if (event === "run") beginRun();
  else if (event === "ran") {
    endRun(subject === "passed");
    note(turn, subject === "passed" ? "passed" : "failed");
  } else if (event === "edited") note(turn, "edited");
  else if (event === "erred") note(turn, "tool error");
  else if (event === "removed") {
    removed = true;
    setStep(3, "done", "The copy is removed");
  }
  return true;
}

/** @param {CloseEvent} closed */
function end({ code, reason }) {
  const exited = reason.startsWith("exit ");
  const lost = code === 1009 ? "A message was too large." : reason || "The connection was lost.";
  const cleanUp = removed ? " The copy is removed." : "";
  for (const step of document.querySelectorAll('[data-progress="current"]')) step.removeAttribute("data-progress");
  prompt.placeholder = "This trial is over. Each takes two prompts.";
  if (!exited) enter("ended", lost, "bad");
  else if (state === "quitting") enter("ended", `You quit the trial.${cleanUp}`);
  else enter("ended", `Ended with ${reason}.${cleanUp}`, reason === "exit 0" ? "good" : "bad");
}

/** A browser hides why a socket was refused, but shows the answer to a plain request. @param {string} address */
async function explainRefusal(address) {
  const answer = await fetch(address).catch(() => undefined);
  const refusal = answer?.status === 426 ? "The connection failed. Try again." : await answer?.text();
  enter("idle", refusal?.trim() ?? "pi-trial is not running any more.", "bad");
}

function connect() {
  if (state === "ended") return location.reload();
  const address = `/socket?token=${encodeURIComponent(location.hash.slice(1))}`;
  let opened = false;
  enter("starting", "Starting Pi…", "busy");
  socket = new WebSocket(`ws://${location.host}${address}`);
  socket.binaryType = "arraybuffer";
  socket.addEventListener("open", () => {
    opened = true;
    button("quit").disabled = false;
    element("terminal", HTMLDivElement).dataset.connected = "";
    sendSize();
  });
  socket.addEventListener("message", ({ data }) => terminal.write(new Uint8Array(data)));
  // The terminal parses in its own time, and the last marks must come first.
  socket.addEventListener("close", (closed) =>
    opened ? terminal.write("", () => end(closed)) : explainRefusal(address),
  );
}

/** Sends what the box holds, or else what the terminal shows. */
function submit() {
  const text = prompt.value.replace(/\p{Cc}+/gu, " ").trim();
  if (state !== "ready") return;
  if ([...text].length > Number(prompt.dataset.limit)) return refuse(tooLong);
  sentFromHere = true;
  enter("working", "Sending…", "busy");
  terminal.scrollToBottom();
  type(text ? `${CLEAR}\x1b[200~${text}\x1b[201~\r` : "\r");
}

/** A prepared prompt in the box must not be sent in place of what the user types in the terminal. */
function yieldToTerminal() {
  if (state !== "idle" && [prompt.defaultValue, button("follow-up").value].includes(prompt.value)) prompt.value = "";
}

function quit() {
  enter("quitting", "Quitting…", "busy");
  terminal.scrollToBottom();
  send({ quit: true });
}

terminal.parser.registerOscHandler(MARK, follow);
terminal.onData(type);
terminal.onData(yieldToTerminal);
terminal.onResize(sendSize);
onSubmit("ask", submit);
prompt.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  submit();
});
button("connect").addEventListener("click", connect);
button("quit").addEventListener("click", quit);
button("cancel").addEventListener("click", () => type(CANCEL));
button("follow-up").addEventListener("click", () => {
  prompt.value = button("follow-up").value;
  prompt.focus();
});
