import { execSync } from "node:child_process";

/** Integration tests run the built command, as users do. */
export default function build() {
  execSync("npm run --silent build", { stdio: "inherit" });
}
