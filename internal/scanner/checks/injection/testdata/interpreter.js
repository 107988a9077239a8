// Evaluates one expression for each line of JSON, for the tests of rival interpreters.
const people = [{_id: 1, name: "ada", id: 17, room: "Engine room"}, {_id: 2, name: "grace", id: 18, room: "Harbour office"}];

function run({language, source}) {
  const code = new Function("return " + source);
  return language === "where" ? people.filter((person) => code.call(person)).map((person) => person.room).join() : String(code.call({}));
}

require("readline").createInterface({input: process.stdin}).on("line", (line) => {
  try {
    console.log(JSON.stringify({output: run(JSON.parse(line))}));
  } catch (error) {
    console.log(JSON.stringify({error: String(error)}));
  }
});
