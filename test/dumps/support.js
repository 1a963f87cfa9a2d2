import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect } from "vitest";

export const run = promisify(execFile);

/** Creates a temporary directory that is removed after the test file. */
export function createScratchDirectory() {
  const directory = mkdtempSync(join(tmpdir(), "heapweight-"));
  afterAll(() => rmSync(directory, { recursive: true, force: true }));
  const path = (name) => join(directory, name);
  const save = (name, content) => {
    writeFileSync(path(name), content);
    return path(name);
  };
  return { path, save };
}

export function listBranches(branch) {
  return [branch, ...branch.children.flatMap(listBranches)];
}

export function findBranch(report, path) {
  return listBranches(report.tree).find((branch) => branch.kind === "path" && branch.path === path);
}

export function getBytesByType(report) {
  return Object.fromEntries(report.byType.map(({ type, bytes }) => [type, bytes]));
}

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export function expectNear(actual, expected, tolerance) {
  expect(Math.abs(actual / expected - 1), `${actual} differs from ${expected}`).toBeLessThanOrEqual(tolerance);
}

/** Whether the types, and the children of each branch, add up in their bytes and in their growth. */
export function isSumConsistent({ byType, tree, ...report }) {
  return ["bytes", "growth"].every((field) => {
    const total = (rows) => sum(rows.map((row) => row[field] ?? 0));
    const isConsistent = (branch) => branch.children.length === 0 || total(branch.children) === total([branch]);
    return (
      total([tree]) === total([report]) && total(byType) === total([report]) && listBranches(tree).every(isConsistent)
    );
  });
}
