const { LocalWorkspace } = require("@pulumi/pulumi/automation");
const time = require("@acme/time");

async function program() {
  return { later: new time.Offset("later", { baseRfc3339: "2020-02-12T06:36:13Z", offsetDays: 7 }).rfc3339 };
}

async function main() {
  const stack = await LocalWorkspace.createStack({ projectName: "test", stackName: "test", program }, { workDir: "." });
  console.log(JSON.stringify((await stack.up()).outputs));
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
