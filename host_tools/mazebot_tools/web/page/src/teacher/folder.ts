// The files of a folder that was chosen or dropped, by their paths within it.

export type Folder = Map<string, File>;

const MOST_FILES = 2000;
const TOO_MANY = `That folder has over ${MOST_FILES} files. Choose the one with the programs.`;

export function chosenFolder(files: File[]): Folder {
  if (files.length > MOST_FILES) throw new Error(TOO_MANY);
  return new Map(files.map((file) => [file.webkitRelativePath.replace(/^.*?\//, ""), file]));
}

export async function droppedFolder(dropped: FileSystemEntry[]): Promise<Folder> {
  const [first] = dropped;
  const top = dropped.length === 1 && first?.isDirectory ? `${first.fullPath}/` : "/";
  const [folder, entries] = [new Map<string, File>(), [...dropped]];
  for (const entry of entries) {
    if (entries.length > MOST_FILES) throw new Error(TOO_MANY);
    if (entry.isDirectory) entries.push(...(await within(entry as FileSystemDirectoryEntry)));
    else folder.set(entry.fullPath.slice(top.length), await fileOf(entry as FileSystemFileEntry));
  }
  return folder;
}

/** A browser hands them over a hundred at a time. */
async function within(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const [reader, all]: [FileSystemDirectoryReader, FileSystemEntry[]] = [folder.createReader(), []];
  while (all.length <= MOST_FILES) {
    const some = await new Promise<FileSystemEntry[]>((give, fail) =>
      reader.readEntries(give, fail),
    );
    if (!some.length) break;
    all.push(...some);
  }
  return all;
}

function fileOf(entry: FileSystemFileEntry): Promise<File> {
  return new Promise((give, fail) => entry.file(give, fail));
}

/** Files dropped anywhere on the page: one alone, or else a class's. */
export function onDrop(one: (file: File) => unknown, many: (folder: Promise<Folder>) => unknown) {
  const take = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault(); // or the browser would leave the page to show the file
    event.stopPropagation(); // or the editor would paste it in
    if (event.type !== "drop") return;
    const { items, files } = event.dataTransfer;
    const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
    if (files.length === 1 && files[0] && !entries[0]?.isDirectory) one(files[0]);
    else many(droppedFolder(entries));
  };
  for (const type of ["dragover", "drop"] as const) addEventListener(type, take, { capture: true });
}
