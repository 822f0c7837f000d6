// Runs one step on the stack in the current folder, with the program beside this file, and prints the result.
const fs = require("fs");
const ts = require("typescript");
const { LocalWorkspace } = require("@pulumi/pulumi/automation");

const [step, edition] = process.argv.slice(2);
fs.writeFileSync("program.js", ts.transpile(fs.readFileSync(__dirname + "/program.ts", "utf8"), { module: "commonjs", target: "es2020" }));
const program = async () => require(process.cwd() + "/program.js").resources(Number(edition));

async function main() {
  const stack = await LocalWorkspace.createOrSelectStack({ projectName: "test", stackName: "test", program }, { workDir: "." });
  if (step === "destroy") {
    return { changes: (await stack.destroy()).summary.resourceChanges };
  }
  const { outputs, summary } = await stack.up();
  await stack.preview({ expectNoChanges: true });
  await stack.refresh({ expectNoChanges: true });
  await stack.preview({ expectNoChanges: true });
  return { changes: summary.resourceChanges, outputs: Object.fromEntries(Object.entries(outputs).map(([name, o]) => [name, o.value])) };
}

main().then((result) => console.log(JSON.stringify(result)), (error) => {
  console.error(error);
  process.exit(1);
});
