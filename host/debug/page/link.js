// Questions for the debugger. Addresses are relative, and so carry the page's token.

/** @param {object} question */
async function post(question) {
  const response = await fetch("ask", { method: "POST", body: JSON.stringify(question) });
  if (!response.ok) {
    throw new Error((await response.text()).trim());
  }
  return response;
}

/**
 * Throws the debugger's message if it refuses. That is empty if the program has just moved on.
 * @template {keyof Questions} Name
 * @param {Name} name @param {Questions[Name][0]} details @returns {Promise<Questions[Name][1]>}
 */
export async function ask(name, details) {
  return (await post({ ask: name, ...details })).json();
}

/** @param {Sampling} details */
export async function askPicture(details) {
  return (await post({ ask: "picture", ...details })).arrayBuffer();
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : `${error}`);

/**
 * The debugger lives for as long as some page watches it.
 * @param {() => void} changed Also called at first. @param {() => void} gone
 */
export function watch(changed, gone) {
  const events = new EventSource("events");
  events.addEventListener("open", changed);
  events.addEventListener("message", changed);
  events.addEventListener("error", gone);
}

/**
 * A function that runs the task, but never twice at once: calls that come meanwhile are merged into
 * one more run. So a slow answer neither overwrites a newer one nor lets questions pile up.
 * @param {() => Promise<void>} task
 */
export function oneAtATime(task) {
  /** @type {Promise<void> | undefined} */
  let running;
  let wanted = false;
  const run = async () => {
    try {
      while (wanted) {
        wanted = false;
        await task();
      }
    } finally {
      running = undefined;
    }
  };
  return () => {
    wanted = true;
    running ??= run();
    return running;
  };
}
