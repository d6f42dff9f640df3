// The end of what the program has printed.
import { element } from "../../report/page/dom.js";
import { hint, Panel } from "./widgets.js";

export class OutputPanel extends Panel {
  version = -1;

  constructor() {
    super("output", "Output");
  }

  /** It follows the end, unless the reader has scrolled away from that. @param {Output} output */
  update({ version, cut, pieces }) {
    if (version === this.version) {
      return;
    }
    this.version = version;
    const { body } = this;
    const following = body.scrollTop + body.clientHeight >= body.scrollHeight - 24;
    const texts = pieces.map(({ isError, text }) => (isError ? element("span.error", text) : text));
    this.show(...(cut ? [hint("The terminal has what came before.")] : []),
              pieces.length > 0 ? element("pre", ...texts) : hint("Nothing has been printed yet."));
    if (following) {
      body.scrollTop = body.scrollHeight;
    }
  }
}
