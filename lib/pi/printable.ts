// Text from a server, a model or a repository, made safe for a terminal.

const CONTROL_PICTURES = 0x2400;

/** One line. Each control character becomes a visible sign, so an escape sequence is shown and not obeyed. */
export function printableLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, (character) => {
    const code = character.charCodeAt(0);
    if (character === "\t") return "   ";
    return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : "\ufffd";
  });
}

export const printableLines = (text: string) => text.split(/\r?\n/).map(printableLine);
