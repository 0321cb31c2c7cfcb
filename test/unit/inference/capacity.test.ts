import { expect, test } from "vitest";
import { cpuQuota, defaultWorkers } from "../../../services/inference/capacity.ts";

const NONE = Number.POSITIVE_INFINITY;

test.each<[string, Record<string, string>, number]>([
  ["no control groups", {}, NONE],
  ["no limit", { "/sys/fs/cgroup/cpu.max": "max 100000\n" }, NONE],
  ["a container's limit", { "/proc/self/cgroup": "0::/\n", "/sys/fs/cgroup/cpu.max": "150000 100000\n" }, 1.5],
  [
    "a limit on a service's slice",
    {
      "/proc/self/cgroup": "0::/a.slice/b.service\n",
      "/sys/fs/cgroup/a.slice/cpu.max": "200000 100000\n",
      "/sys/fs/cgroup/a.slice/b.service/cpu.max": "max 100000\n",
    },
    2,
  ],
  ...[["300000", 3] as const, ["-1", NONE] as const].map(([quota, cores]): [string, Record<string, string>, number] => [
    `the first version's ${quota}`,
    { "/sys/fs/cgroup/cpu/cpu.cfs_quota_us": `${quota}\n`, "/sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n" },
    cores,
  ]),
])("the quota of cores is read from %s", (_, files, cores) => {
  expect(cpuQuota((path) => files[path] ?? "")).toBe(cores);
});

test("there is a worker for each core, as far as memory allows, but never none", () => {
  expect(defaultWorkers({ cores: 16, memoryBytes: 32e9 })).toBe(16);
  expect(defaultWorkers({ cores: 16, memoryBytes: 2.4e9 }, "bulk")).toBe(4);
  expect(defaultWorkers({ cores: 16, memoryBytes: 1.3e9 })).toBe(2);
  expect(defaultWorkers({ cores: 16, memoryBytes: 0.3e9 })).toBe(1);
});
