import assert from "node:assert/strict";
import { test } from "node:test";
import { valueAfter } from "../../../inject/explore/values";

test("a value follows a message that has a sign for its bound, as Zod's do", () => {
  const better = [
    valueAfter("Too small: expected number to be >0", "0"),
    valueAfter("Too small: expected number to be >=5", "0"),
    valueAfter("Too big: expected number to be <10", "42"),
    valueAfter("Too big: expected string to have <=5 characters", "Zinnia Grove"),
  ];

  assert.deepEqual(better, ["1", "5", "9", "Zinni"]);
});
