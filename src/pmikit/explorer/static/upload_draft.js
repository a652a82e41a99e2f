// The server's draft of a corpus: send it files, and ask it for a preview or a build.

import { answer, request } from "./api.js";
import { brief } from "./numbers.js";
import { query } from "./state.js";

const [BUNDLE_BYTES, BUNDLE_FILES] = [2 ** 22, 250];

/** What is sent of each source. Of a scan or a recording, which is skipped unopened, only the name is. */
export function parcels(sources, { unread, most_bytes, most_files }) {
  const all = sources.map(({ file, path }) => ({ path, file: unread.includes(path.toLowerCase().match(/\.[^.]*$/)?.[0]) ? new Blob() : file }));
  const size = all.reduce((sum, { file }) => sum + file.size, 0);
  const wayOut = "Build with some of them, and add the others afterwards.";
  if (size > most_bytes) throw new Error(`These files hold ${brief(size / 2 ** 20)} MB, and the limit is ${brief(most_bytes / 2 ** 20)} MB. ${wayOut}`);
  if (all.length > most_files) throw new Error(`These are ${brief(all.length)} files, and the limit is ${brief(most_files)}. Pack them in a zip.`);
  return all;
}

/** Group small files, so that one request takes many. A large one goes alone. */
function* bundles(all) {
  let [bundle, size] = [[], 0];
  for (const one of all) {
    if (bundle.length && (bundle.length === BUNDLE_FILES || size + one.file.size > BUNDLE_BYTES)) {
      yield bundle;
      [bundle, size] = [[], 0];
    }
    bundle.push(one);
    size += one.file.size;
  }
  yield bundle;
}

export async function beginDraft(headers, values) {
  const { name, ...saved } = await request(`api/uploads?${query(values)}`, { method: "POST", headers });
  const send = (method, path, options) => request(`api/uploads/${name}${path}`, { method, headers, ...options });
  const put = (file, values, signal) => send("PUT", `?${query(values)}`, { body: file, signal });
  let started = Promise.resolve();
  return {
    ...saved,
    put,
    /** If they are `newer`, they take the place of files at their paths. Give the `earlier` copies of those. */
    async putAll(all, newer, signal, onProgress) {
      const values = { newer: newer ? "yes" : null };
      let [sent, earlier] = [0, {}];
      for (const bundle of bundles(all)) {
        const [{ file, path }] = bundle;
        const list = `${JSON.stringify(bundle.map((one) => [one.path, one.file.size]))}\n`;
        onProgress({ waiting: `Taking ${path}.`, share: sent / all.length || null });
        const [body, what] = bundle.length === 1 ? [file, { file: path }] : [new Blob([list, ...bundle.map((one) => one.file)]), { bundle: "yes" }];
        ({ earlier } = await put(body, { ...values, ...what }, signal));
        sent += bundle.length;
      }
      return earlier;
    },
    /** Start "preview" or "build", and await its outcome. Steps start in the order in which they were asked for. */
    async run(step, choices, onWait) {
      await (started = started.catch(() => {}).then(() => send("POST", `/${step}`, { body: JSON.stringify(choices) })));
      return answer(`api/uploads/${name}/outcome`, onWait, headers);
    },
    stop: () => started.then(() => send("DELETE", "/outcome")).catch(() => {}),
    discard: () => send("DELETE", "", { keepalive: true }).catch(() => {}),
  };
}
