import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { RadthreadError } from "../../src/error.ts";
import { packageFile } from "../../src/package-file.ts";

/** Runs the Python half of the trainer, and hands on each line that it prints. */
export function runTrainer(python: string, args: string[], onLine?: (line: string) => void): Promise<void> {
  const env = { ...process.env, PYTHONPATH: packageFile("services", "trainer"), HF_HUB_DISABLE_TELEMETRY: "1" };
  const child = spawn(python, ["-m", "radthread_trainer", ...args], { env, stdio: ["ignore", "pipe", "pipe"] });
  const stop = (): void => void child.kill();
  process.once("exit", stop);
  createInterface({ input: child.stdout }).on("line", (line) => onLine?.(line));
  let fault = "it was stopped";
  createInterface({ input: child.stderr }).on("line", (line) => {
    if (/^[\w.]*(?:Error|Exception)\b/.test(line)) fault = line;
  });

  const advice = `install ${packageFile("services", "trainer", "requirements.txt")} and name that Python with --python`;
  return new Promise((resolve, reject) => {
    child.on("error", (cause) =>
      reject(new RadthreadError("bad-setting", `${python} cannot be run: ${advice}`, { cause })),
    );
    child.on("close", (status) => {
      process.off("exit", stop);
      const hint = fault.startsWith("ModuleNotFoundError") ? `; ${advice}` : "";
      if (status === 0) resolve();
      else reject(new RadthreadError("bad-setting", `the trainer failed: ${fault}${hint}`));
    });
  });
}
