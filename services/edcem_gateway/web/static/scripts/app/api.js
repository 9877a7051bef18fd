// Calls to /v1, with the session's cookie and CSRF token.

import { t, told } from "./language.js";

const MOST_TRIES = 5;

export const session = {};

/** A refusal, or a failed job. `problems` name the cells or the scheme's keys at fault. */
export class Failure extends Error {
  constructor(answer, status = 0) {
    super(told(answer, "detail") ?? told(answer));
    Object.assign(this, {
      status,
      code: answer.code,
      problems: answer.problems ?? [],
      total: answer.total ?? 0,
    });
  }
}

/** `body` is sent as a form if it holds a File, and otherwise as JSON. */
export async function call(method, path, body, signal) {
  const headers = method === "GET" ? {} : { "X-CSRF-Token": session.csrf_token ?? "" };
  // With this key, a request that is sent again makes no second job.
  if (method === "POST") headers["Idempotency-Key"] = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const request = { method, headers, signal, body: body && encoded(body) };
  for (let tries = 1; ; tries++) {
    const response = await fetch(`/v1/${path}`, request).catch(() => signal?.throwIfAborted());
    if (response?.ok) return response;
    if (tries === MOST_TRIES || (response && ![429, 502, 503, 504].includes(response.status))) {
      throw await failure(response);
    }
    const seconds = Number(response?.headers.get("Retry-After") ?? tries / 2);
    await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  }
}

export const get = async (path, signal) => (await call("GET", path, undefined, signal)).json();
export const post = async (path, body, signal) => (await call("POST", path, body, signal)).json();
export const remove = (path) => call("DELETE", path);
export const getFile = async (path, signal) => fileOf(await call("GET", path, undefined, signal));

export async function fileOf(response) {
  const disposition = response.headers.get("Content-Disposition") ?? "";
  const escaped = disposition.match(/filename\*=UTF-8''([^;]+)/i);
  const name = escaped ? decodeURIComponent(escaped[1]) : disposition.match(/filename="?([^";]+)/)?.[1];
  return new File([await response.blob()], name ?? response.url.split("/").pop());
}

function encoded(body) {
  const form = new FormData();
  const options = {};
  let bytes = 0;
  for (const [name, value] of Object.entries(body)) {
    const files = [value].flat().filter((member) => member instanceof File);
    for (const file of files) {
      form.append(name, file);
      bytes += file.size;
    }
    if (!files.length) options[name] = value;
  }
  const json = new Blob([JSON.stringify(options)], { type: "application/json" });
  if (form.keys().next().done) return json;
  if (bytes > session.limits.upload_bytes) {
    const most = Math.floor(session.limits.upload_bytes / 2 ** 20);
    throw new Failure({ message: t(`At most ${most} MB can be sent at once.`, `一次最多上传 ${most} MB。`) });
  }
  form.append("options", json, "options.json");
  return form;
}

async function failure(response) {
  const unreachable = {
    message: t(
      "The server cannot be reached. Check the network and try again.",
      "无法连接服务器，请检查网络后重试。",
    ),
  };
  const answer = response ? await response.json().catch(() => unreachable) : unreachable;
  // The session has ended, or another tab has signed in as someone else.
  if (session.institution && (response?.status === 401 || answer.code === "csrf")) location.reload();
  return new Failure(answer, response?.status);
}
