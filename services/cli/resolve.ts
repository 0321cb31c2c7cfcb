import { createReadStream } from "node:fs";
import { type Command, Option } from "commander";
import { loadModel } from "../../src/coref/model.ts";
import { chooseFeed } from "../../src/hl7/feed-profile.ts";
import { INPUT_FORMATS, type InputFormat } from "../../src/input/detect-format.ts";
import { readInput } from "../../src/input/read-input.ts";
import { loadLexicon } from "../../src/observation/lexicon.ts";

import { resolveReport } from "../../src/pipeline/result.ts";
import { OUTPUT_FORMATS, type OutputFormat, printerFor } from "./resolve-output.ts";
import { addSettings, readSettings } from "./settings.ts";

interface Flags {
  format: OutputFormat;
  inputFormat?: InputFormat;
  textColumn?: string;
  idColumn?: string;
  feed?: string;
  members?: string[];
}

export function addResolveCommand(program: Command): void {
  const command = program
    .command("resolve")
    .description("print the linked observations of reports in HL7, text, JSON Lines or CSV files")
    .argument("<files...>", "the files, which may be gzipped; - is standard input")
    .addOption(new Option("--format <format>", "what to print").choices(OUTPUT_FORMATS).default("text"))
    .addOption(
      new Option("--input-format <format>", "what the files are (default: by their content)").choices(INPUT_FORMATS),
    )
    .option("--text-column <names>", "the CSV column or JSON key that holds the report; several with commas between")
    .option("--id-column <name>", "the CSV column or JSON key that holds its id")
    .option("--feed <name>", "the feed profile for every HL7 message (default: by its sender)")
    .option("--members <names>", "run only these members of the model, with commas between; sieve is one", asList);
  addSettings(command, ["model", "threads", "lexicon", "feeds"]).action(resolve);
}

async function resolve(files: string[], flags: Flags, command: Command): Promise<void> {
  const { feeds, threads, ...settings } = readSettings(command);
  // A misspelt feed is one fault, not one for each message.
  chooseFeed(Buffer.alloc(0), feeds, flags.feed);
  const lexicon = loadLexicon(settings.lexicon);
  const model = await loadModel(settings.model, { threads, members: flags.members });
  const print = printerFor(flags.format);
  try {
    if (!(await print.header())) return;
    for (const file of files) {
      const input =
        file === "-" ? { name: "stdin", chunks: process.stdin } : { name: file, chunks: createReadStream(file) };
      for await (const item of readInput(input, { ...flags, feeds })) {
        if (item.outcome === "rejected") process.exitCode = 1;
        if (item.outcome !== "accepted") print.notice(item);
        else if (!(await print.result(await resolveReport(item.report, model, lexicon), item))) return;
      }
    }
  } finally {
    await model.close();
  }
}

function asList(text: string): string[] {
  return text.split(",").map((name) => name.trim());
}
