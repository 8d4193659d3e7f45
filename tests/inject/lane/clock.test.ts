import assert from "node:assert/strict";
import { test } from "node:test";
import { Clock } from "../../../inject/lane/clock";

const SHORT = 1500;
const LONG = 45_000;

function newClock() {
  const tracked: Promise<unknown>[] = [];
  const clock = new Clock(
    0,
    () => new Promise(setImmediate),
    (work) => tracked.push(work),
  );
  function runOut(longest: number, isOwnOnly = false): void {
    clock.beginRound();
    for (
      let timer = clock.next(longest, isOwnOnly);
      timer;
      timer = clock.next(longest, isOwnOnly)
    ) {
      clock.run(timer);
    }
  }
  return { clock, runOut, tracked };
}

test("timers run in their order and at their time, and a long one only when it is asked for", () => {
  const { clock, runOut } = newClock();
  const ran: number[] = [];
  for (const ms of [900, 4000, 300]) clock.set(() => ran.push(clock.elapsed), ms);
  clock.clear(clock.set(() => ran.push(-1), 500));

  runOut(SHORT);
  assert.deepEqual(ran, [300, 900]);
  runOut(LONG);
  assert.deepEqual(ran, [300, 900, 4000]);
});

test("a timer with no delay runs by itself, and a loop of them comes to a halt", async () => {
  const { clock, tracked } = newClock();
  let count = 0;
  const again = () => clock.set(() => ++count && again(), 0);

  again();
  while (tracked.length) await tracked.pop();

  assert.deepEqual([count, clock.elapsed], [200, 0]);
});

test("a ticking clock stops moving time, and ticks once when a longer timer does", () => {
  const { clock, runOut } = newClock();
  const ticks: number[] = [];
  clock.set(() => ticks.push(clock.elapsed), 1000, true);
  clock.set(() => {}, 30_000);

  runOut(LONG);

  assert.deepEqual(ticks, [1000, 2000, 3000, 30_000]);
});

test("an animation gets two seconds in a few frames", () => {
  const { clock, runOut } = newClock();
  let frames = 0;
  const frame = () => clock.set(() => ++frames && frame(), 16);

  frame();
  runOut(SHORT);

  assert.deepEqual([frames, clock.elapsed], [11, 2096]);
});

test("retries go on for as long as they are followed", () => {
  const { clock } = newClock();
  let tries = 0;
  const retry = () => clock.set(() => ++tries < 8 && retry(), 1000);

  retry();
  for (let timer = clock.next(LONG); timer; timer = clock.next(LONG)) {
    clock.run(timer);
    clock.followLatest();
  }

  assert.equal(tries, 8);
});

test("a timer belongs to the step that has led to it, whenever it is set", () => {
  const { clock } = newClock();
  const steps: number[] = [];
  clock.set(() => clock.set(() => {}, 300), 300);
  clock.beginStep();
  clock.set(() => {}, 400);

  for (let timer = clock.next(SHORT); timer; timer = clock.next(SHORT)) {
    steps.push(timer.step);
    clock.run(timer);
  }

  assert.deepEqual(steps, [0, 1, 0]);
});

test("a loop that waits for the clock ends", () => {
  const { clock } = newClock();
  let reads = 0;

  while (clock.read() < 50) reads++;

  assert.equal(reads, 50_000);
});
