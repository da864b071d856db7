// Sends the portal's user to the job explorer. Open OnDemand runs this as that user, so
// `jobstats web` proves who they are, and no header of the request is read.
const { execFile } = require("node:child_process");
const { createServer } = require("node:http");

const BASE = (process.env.PASSENGER_BASE_URI || "/pun/sys/jobstats").replace(/\/+$/, "");
const COMMAND = process.env.JOBSTATS_COMMAND || "jobstats";
const PATH = `${process.env.PATH || "/bin"}:/usr/bin:/usr/local/bin:/opt/jobstats/bin`;
const DEADLINE_SECONDS = 15;

// A step, as in 4711.0, opens its job.
const JOB = /^(\d{1,10}(?:[_+]\d{1,10})?)(?:\.\w{1,16})?$/;
const CLUSTER = /^\w[\w.-]{0,63}$/;

const HEADERS = {
  "Cache-Control": "no-store",
  "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
};

class Problem extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

function partsOf(url) {
  const path = url.split("?")[0];
  const own = `${path}/`.startsWith(`${BASE}/`) ? path.slice(BASE.length) : path;
  try {
    return own.split("/").filter(Boolean).map(decodeURIComponent);
  } catch {
    throw new Problem(400, "This address is damaged.");
  }
}

// The command's arguments for no path, for /ID or for /CLUSTER/ID.
function argumentsFor(parts) {
  if (parts.length === 0) return ["web"];
  const job = JOB.exec(parts.at(-1));
  const clusters = parts.slice(0, -1);
  if (!job || clusters.length > 1 || !clusters.every((name) => CLUSTER.test(name))) {
    throw new Problem(
      400,
      `This address names no job. Use ${BASE}/ID or ${BASE}/CLUSTER/ID, with an id such as 4711, 4711_3 or 4711+1.`,
    );
  }
  return ["web", ...clusters.map((name) => `--cluster=${name}`), job[1]];
}

function problemOf(error, messages) {
  if (error?.code === "ENOENT" || error?.code === "EACCES") {
    return new Problem(503, "The portal cannot run the jobstats command. Tell your administrators.");
  }
  if (error?.killed) {
    return new Problem(504, `The job explorer did not answer within ${DEADLINE_SECONDS} seconds. Try again later.`);
  }
  const said = messages.replace(/^jobstats: /gm, "").trim() || "the jobstats command gave no link. Tell your administrators.";
  return new Problem(422, said[0].toUpperCase() + said.slice(1));
}

function link(words) {
  const options = {
    env: { ...process.env, PATH },
    timeout: DEADLINE_SECONDS * 1000,
    killSignal: "SIGKILL",
    maxBuffer: 64 * 1024,
  };
  return new Promise((resolve, reject) => {
    execFile(COMMAND, words, options, (error, output, messages) => {
      const url = output.trim();
      if (!error && /^https?:\/\/[!-~]+$/i.test(url)) resolve(url);
      else reject(problemOf(error, messages));
    }).stdin?.end();
  });
}

function escaped(text) {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function page(message) {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Job statistics</title>
<style>
  main { max-width: 36em; margin: 3em auto; padding: 0 1em; font: 16px/1.5 system-ui, sans-serif; }
  p { white-space: pre-line; overflow-wrap: anywhere; }
</style>
<main>
<h1>That cannot be shown</h1>
<p>${escaped(message)}</p>
<p><a href="${escaped(BASE)}/">All my jobs</a> · <a href="/pun/sys/dashboard">Back to the portal</a></p>
</main>
</html>
`;
}

const server = createServer(async (request, response) => {
  try {
    const url = await link(argumentsFor(partsOf(request.url)));
    response.writeHead(303, { ...HEADERS, Location: url }).end();
  } catch (error) {
    response
      .writeHead(error.status ?? 500, { ...HEADERS, "Content-Type": "text/html; charset=utf-8" })
      .end(page(error.message));
  }
});

// Passenger puts a private socket in its place. A port would sign in whoever connects.
server.listen("passenger");
