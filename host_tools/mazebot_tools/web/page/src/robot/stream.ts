// Parts a run's log, which the robot sends as it drives, from what its program prints.
// mazebot/storage/stream.py is the other end.

const [DATA, PING] = ["\x1e", "\x1f"];
const LINE = new RegExp(`([${DATA}${PING}])[A-Za-z0-9+/=]{0,60}\r?(\n|$)`, "g");

export interface Listener {
  printed(text: string): void;
  /** One line of the log, as replay/receiver.py takes it. */
  logged(line: string): void;
}

/** The robot stops unless `answer` is called at once for each ping. */
export function splitter(listener: Listener, answer: () => void): (text: string) => void {
  let partial = "";
  return (text) => {
    const whole = partial + text;
    partial = "";
    const printed = whole.replace(LINE, (line, kind: string, end: string) => {
      if (!end) partial = line;
      else if (kind === PING) answer();
      else listener.logged(line);
      return "";
    });
    if (printed) listener.printed(printed);
  };
}
