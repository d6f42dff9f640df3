// One process: what it waits for, its stack and its mailboxes.
import { element } from "../../report/page/dom.js";
import { exact } from "../../report/page/format.js";
import { button, choice, hint, Panel } from "./widgets.js";
import { doingText, placeText, processText } from "./wording.js";

/** @param {ProcessView["mailboxes"][0]} mailbox */
function mailboxRow({ name, unread, first }) {
  const more = first.length > 0 && unread > first.length ? ["…"] : [];
  const messages = [...first, ...more].map((text) => element("code", text));
  return element("div.mailbox", element("code", name),
                 element("span.note", unread > 0 ? `${exact(unread)} unread` : "empty"),
                 element("div.messages", ...messages));
}

export class ProcessPanel extends Panel {
  #who = element("span.who");
  #select;

  /** @param {(process: string, frame: number) => void} select */
  constructor(select) {
    super("process", "Stack");
    this.#select = select;
    this.title.after(this.#who);
  }

  clear() {
    this.#who.replaceChildren();
    this.show(hint("No process is selected."));
  }

  /** @param {ProcessView} view @param {number} selected Its frame. @param {string[]} group */
  update(view, selected, group) {
    const names = group.includes(view.name) ? group : [view.name, ...group];
    const list = choice("The processes that stand here", names.map(processText),
                        () => this.#select(names[list.selectedIndex], 0));
    list.selectedIndex = names.indexOf(view.name);
    this.#who.replaceChildren(names.length > 1 ? list : processText(view.name),
                              element("span.note", ` on ${view.where}`));
    const frames = view.stack.map((frame, index) => button(
      index === selected ? ".frame.selected" : ".frame", "Show this frame's line and variables",
      () => this.#select(view.name, index), element("code", frame.function || "top level"),
      element("span.calls", frame.calls && `in ${frame.calls}`),
      element("span.note", placeText(frame.place))));
    this.show(element("p.waiting", doingText(view.doing, 1)), ...frames);
    if (view.deeper) {
      this.body.append(hint("Deeper frames are not shown."));
    }
    if (view.mailboxes.length > 0) {
      const fullestFirst = [...view.mailboxes].sort((one, other) => other.unread - one.unread);
      this.body.append(element("h3", "Mailboxes"), ...fullestFirst.map(mailboxRow));
    }
  }
}
