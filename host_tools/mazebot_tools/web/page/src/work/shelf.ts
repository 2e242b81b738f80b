// Programs that were replaced. Each task keeps its last few, so that nothing is lost for good.

import { answerOf, find, make } from "../dom";
import { recall, remember } from "./storage";
import { asWork, isRecord, type Work } from "./work";

const MOST_KEPT = 12;

export interface Earlier {
  /** One with the same id takes its place. */
  id: string;
  why: string;
  /** As `Date.now()` gives it. */
  when: number;
  work: Work;
  setting: unknown;
}

/** The newest first. */
export function shelfOf(task: string): Earlier[] {
  const stored = recall(`earlier/${task}`);
  const isEarlier = (each: unknown): each is Earlier => isRecord(each) && !!asWork(each.work);
  return Array.isArray(stored) ? stored.filter(isEarlier) : [];
}

export function shelve(work: Work, setting: unknown, why: string, id = newId()): void {
  const same = JSON.stringify([work, setting]);
  const others = shelfOf(work.task).filter(
    (each) => each.id !== id && JSON.stringify([each.work, each.setting]) !== same,
  );
  const newest: Earlier = { id, why, when: Date.now(), work, setting };
  remember(`earlier/${work.task}`, [newest, ...others].slice(0, MOST_KEPT));
}

export const newId = () => Math.random().toString(36).slice(2);

/** Undefined if the pupil chose none. */
export async function chooseEarlier(task: string): Promise<Earlier | undefined> {
  const shelf = shelfOf(task);
  const row = ({ why, when, work }: Earlier, index: number) => {
    const time = new Date(when).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    return make(
      "li",
      {},
      make(
        "div",
        { className: "bar" },
        make("p", {}, make("b", {}, `${why} `), time),
        make("button", { className: "small", value: `${index + 1}` }, "Bring back"),
      ),
      make("pre", { tabIndex: 0 }, work.python.trim()),
    );
  };
  find("earlier-list").replaceChildren(...shelf.map(row));
  return shelf[Number(await answerOf(find("earlier", "dialog"))) - 1];
}
