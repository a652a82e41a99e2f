// The files that the user chose or dropped, each as `{ file, path }`.

const hidden = (name) => name.startsWith(".");

/** The files of an input. A chosen folder gives each its path. */
export const chosen = (files) =>
  [...files].map((file) => ({ file, path: file.webkitRelativePath || file.name }))
    .filter(({ path }) => !path.split("/").slice(1).some(hidden));

async function within(entry) {
  if (entry.isFile) return { file: await new Promise((...ends) => entry.file(...ends)), path: entry.fullPath.slice(1) };
  const [reader, inside] = [entry.createReader(), []];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) inside.push(...some);
  return (await Promise.all(inside.filter(({ name }) => !hidden(name)).map(within))).flat();
}

/** The files of a drop, with those inside its folders. It must be called during the event. */
export async function dropped({ files, items }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  return entries.some((entry) => entry.isDirectory) ? (await Promise.all(entries.map(within))).flat() : chosen(files);
}

/** The name of the one folder that holds them all, or "". */
export function folderOf(sources) {
  const [top] = sources[0].path.split("/");
  return sources.every(({ path }) => path.startsWith(`${top}/`)) ? top : "";
}

/** Paths start inside the corpus's own folder. Any other folder stays in them. */
export const inside = (folder, path) => (folder && path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path);

/** A first name for their corpus. */
export function titleOf(sources) {
  const first = sources[0].path.replace(/\.[^./]*$/, "");
  return folderOf(sources) || (sources.length > 1 ? `${first} and ${sources.length - 1} more` : first);
}
