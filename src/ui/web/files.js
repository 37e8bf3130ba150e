// The files that are not built in: the lecturer's, and those that a student has dropped on the page.
// A file is {path, bytes}.

// Each line of scenarios/list.txt is a scenario, and after it the files that it needs.
export async function listLecturers() {
    const response = await fetch("scenarios/list.txt", {cache: "no-cache"});
    const lines = response.ok ? (await response.text()).split("\n") : [];
    return lines.map(line => line.replace(/#.*/, "").trim().split(/\s+/)).filter(([path]) => path);
}

export async function fetchLecturers(path) {
    const response = await fetch(`scenarios/${path.split("/").map(encodeURIComponent).join("/")}`, {cache: "no-cache"});
    if (!response.ok)
        throw new Error(`scenarios/list.txt names ${path}, which is not on the site.`);
    return {path, bytes: new Uint8Array(await response.arrayBuffer())};
}

export const readChosen = async (file, path = file.webkitRelativePath || file.name) =>
    ({path, bytes: new Uint8Array(await file.arrayBuffer())});

async function readEntry(entry) {
    if (entry.isFile)
        return [await readChosen(await new Promise((done, fail) => entry.file(done, fail)), entry.fullPath.slice(1))];
    const reader = entry.createReader(), files = [];
    for (let some; (some = await new Promise((done, fail) => reader.readEntries(done, fail))).length;)
        files.push(...(await Promise.all(some.map(readEntry))).flat());
    return files;
}

// A saved launch is a folder, so folders are read with all that they hold.
export async function readDropped(transfer) {
    const reads = [...transfer.items].filter(item => item.kind === "file").map(item => {
        const entry = item.webkitGetAsEntry();
        return entry ? readEntry(entry) : readChosen(item.getAsFile());
    });
    return (await Promise.all(reads)).flat();
}

const outcome = request => new Promise((done, fail) => {
    request.onsuccess = () => done(request.result);
    request.onerror = () => fail(request.error);
});

// Data does not fit in an address, so the browser keeps the files that were dropped last.
async function store() {
    const opening = indexedDB.open("warploom");
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    return (await outcome(opening)).transaction("files", "readwrite").objectStore("files");
}

export const keepDropped = async files => outcome((await store()).put(files, "dropped"));
export const keptDropped = async () => await outcome((await store()).get("dropped")) ?? [];
