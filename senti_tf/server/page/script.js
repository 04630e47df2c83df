// Asks the server as the user types, and shows only the answer to what the form holds now.
import { card, element } from "./card.js";

const PAUSE_IN_TYPING_MS = 150;
const RETRY_MS = 1000;

const form = document.querySelector("form");
const results = document.querySelector("main");
const status = document.querySelector("#status");
const error = document.querySelector("#error");
let model;
let latest = new AbortController();

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** The server's reply, or an error that says what went wrong. It waits while the server is busy. */
async function ask(request) {
  for (;;) {
    const response = await fetch("try", request).catch(() => {
      throw new Error("The server did not answer. Is senti-tf serve still running?");
    });
    if (response.ok) return response.json();
    if (response.status !== 503) {
      const reply = await response.json().catch(() => ({}));
      throw new Error(reply.error ?? `The server answered with error ${response.status}.`);
    }
    status.textContent = "The server is busy. Waiting…";
    await pause(RETRY_MS);
  }
}

async function describeModel(signal) {
  const described = await ask({ signal });
  document.querySelector("#model").textContent = `${described.name}, version ${described.version}`;
  document.querySelector("#scale").hidden = !described.has_score;
  document.querySelector("#topics").hidden = !described.follows_topics;
  return described;
}

function question() {
  const topics = model.follows_topics ? form.elements.topics.value.toWellFormed().split(",") : [];
  return JSON.stringify({
    text: form.elements.text.value.toWellFormed(),
    topics: [...new Set(topics.map((topic) => topic.trim()).filter(Boolean))],
  });
}

function show({ answers, truncated }) {
  results.append(...answers.map((answer) => card(answer, model)));
  if (truncated) {
    const limit = model.max_characters.toLocaleString("en");
    results.prepend(element("p", `The model read the first ${limit} characters.`, "caution"));
  }
  const headings = [...results.querySelectorAll("h2")].map((heading) => heading.textContent);
  status.replaceChildren(element("span", headings.join(". "), "spoken"));
}

async function update() {
  latest.abort();
  const { signal } = (latest = new AbortController());
  const hasText = form.elements.text.value.trim() !== "";
  results.replaceChildren();
  results.ariaBusy = hasText;
  status.textContent = hasText ? "Scoring…" : "";
  error.textContent = "";
  try {
    model ??= await describeModel(signal);
    if (hasText) {
      await pause(PAUSE_IN_TYPING_MS);
      const reply = await ask({ method: "POST", body: question(), signal });
      signal.throwIfAborted();
      show(reply);
    } else {
      status.textContent = "";
    }
  } catch (failure) {
    if (signal.aborted) return;
    status.textContent = "";
    error.textContent = failure.message;
  }
  results.ariaBusy = false;
}

form.addEventListener("input", update);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  update();
});
// A browser may fill the form again after a reload or a step back.
addEventListener("pageshow", update);
