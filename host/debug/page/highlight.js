// Source text as lines of coloured pieces. This only finds words, comments and literals.
import { element } from "../../report/page/dom.js";

/** @import { Content } from "../../report/page/dom.js" */

const keywords = {
  ml: new Set(`abstype and andalso as case datatype do else end eqtype exception fn fun functor
    handle if in include infix infixr let local nonfix of op open orelse raise rec sharing sig
    signature struct structure then type val where while with withtype`.split(/\s+/)),
  l: new Set(`along begin break continue do east elsewhere end north plural shift south west where
    while`.split(/\s+/)),
};

const tokens = {
  ml: /(\(\*)|("(?:[^"\\\n]|\\\s+\\|\\.)*"?)|([A-Za-z'][\w']*)|(\d[\w.]*)/g,
  l: /(\/\*)|("[^"\n]*")|([A-Za-z_]\w*)|(\d\w*)/g,
};

/** @param {string} text @param {number} start Just within it. @param {Language} language */
function endOfComment(text, start, language) {
  const brackets = language === "ml" ? /\(\*|\*\)/g : /\*\//g;
  brackets.lastIndex = start;
  for (let depth = 1; depth > 0;) {
    const bracket = brackets.exec(text);
    if (!bracket) {
      return text.length;
    }
    depth += bracket[0] === "(*" ? 1 : -1;
  }
  return brackets.lastIndex;
}

/** @param {string} source @param {Language} language @returns {Content[][]} */
export function highlight(source, language) {
  const text = source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n").replace(/\n$/, "");
  /** @type {Content[][]} */
  const lines = [[]];
  let done = 0;
  /** @param {number} end @param {string} sort */
  const take = (end, sort) => {
    text.slice(done, end).split("\n").forEach((piece, index) => {
      if (index > 0) {
        lines.push([]);
      }
      lines[lines.length - 1].push(sort ? element(`span.${sort}`, piece) : piece);
    });
    done = end;
  };
  const pattern = new RegExp(tokens[language]);
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [, comment, , word] = match;
    if (comment) {
      pattern.lastIndex = endOfComment(text, pattern.lastIndex, language);
    }
    if (!word || keywords[language].has(word)) {
      take(match.index, "");
      take(pattern.lastIndex, comment ? "comment" : word ? "keyword" : "literal");
    }
  }
  take(text.length, "");
  return lines;
}
