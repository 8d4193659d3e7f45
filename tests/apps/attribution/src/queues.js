// Wrappers that send one caller's request on the heels of another's.
import { pause } from "./api.js";

const waiting = [];
let isBusy = false;

function sendNext() {
  isBusy = waiting.length > 0;
  if (isBusy) fetch(waiting.shift()).then(sendNext);
}

export function oneAtATime(path) {
  waiting.push(path);
  if (!isBusy) sendNext();
}

function batcher(schedule) {
  const batch = [];
  return (path) => {
    if (batch.push(path) === 1) schedule(() => batch.splice(0).map((each) => fetch(each)));
  };
}

export const afterThisTick = batcher((flush) => Promise.resolve().then(flush));
export const afterATimer = batcher((flush) => setTimeout(flush, 5));

let signIn;

export async function onceSignedIn(path) {
  signIn ??= pause(5);
  await signIn;
  return fetch(path);
}
