/** What a code sample says that it prints, in lines of the form `console.log(x); // text`. */
export function promisedOutput(code) {
  return [...code.matchAll(/console\.log\(.*\); \/\/ (.*)$/gm)].map(([, text]) => text);
}

/** The files that a page of Markdown links to. */
export function linksIn(text) {
  return [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => target);
}
