// Deploys a program that uses the published Node.js SDK of pulumi-random, and prints its outputs.
const { LocalWorkspace } = require("@pulumi/pulumi/automation");
const random = require("@pulumi/random");

async function program() {
  const pet = new random.RandomPet("pet", { length: 3, separator: "+" });
  const password = new random.RandomPassword("password", { length: 20, minUpper: 2, keepers: { pet: pet.id } });
  const shuffle = new random.RandomShuffle("shuffle", { inputs: ["a", "b", "c"], resultCount: 2 });
  const number = new random.RandomInteger("number", { min: 7, max: 7 });
  return { pet: pet.id, password: password.result, shuffled: shuffle.results, number: number.result };
}

async function main() {
  const stack = await LocalWorkspace.createStack({ projectName: "test", stackName: "test", program }, { workDir: "." });
  const { outputs } = await stack.up();
  await stack.preview({ expectNoChanges: true });
  console.log(JSON.stringify(outputs));
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
